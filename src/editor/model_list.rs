//! The page that lists the models of a kind, to search, sort, add, edit and delete.

use icondata_lu::{LuPencil, LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::model::{Kind, Model};
use schemawright_workspace::{Entry, ModelId};

use crate::browser::task;
use crate::shell::{self, Link, Page, Studio};
use crate::widgets::{Icon, IconButton, TextInput, afresh};

/// More are found by searching.
const SHOWN: usize = 500;

/// `cells` are those after the name. The children come above the list.
#[component]
pub fn ModelList(
    kind: Kind,
    headings: &'static [&'static str],
    cells: fn(&Model) -> Vec<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let studio = Studio::get();
    let (query, order) = (RwSignal::new(String::new()), RwSignal::new((0, false)));
    let rows = Memo::new(move |_| {
        let (workspace, query, (column, is_descending)) =
            (studio.store.workspace.read(), query.read().to_lowercase(), order.get());
        let row = |Entry { id, identity, .. }: Entry| {
            let model = workspace.saved(&id).or(workspace.current(&id)).and_then(|version| version.model.as_ref());
            let mut cells: Vec<String> =
                [identity.name].into_iter().chain(model.map(cells).into_iter().flatten()).collect();
            cells.resize(headings.len(), String::new());
            (id, cells)
        };
        let mut rows: Vec<_> =
            workspace.entries().into_iter().filter(|entry| entry.identity.kind() == kind).map(row).collect();
        rows.retain(|(_, cells)| {
            query.split_whitespace().all(|word| cells.iter().any(|cell| cell.to_lowercase().contains(word)))
        });
        rows.sort_by_cached_key(|(_, cells)| cells[column].to_lowercase());
        is_descending.then(|| rows.reverse());
        rows
    });
    let heading = move |(column, &name): (usize, &&'static str)| {
        let sorted = move || (order.get().0 == column).then(|| if order.get().1 { "descending" } else { "ascending" });
        view! {
            <th aria-sort=sorted>
                <button class="quiet" on:click=move |_| order.set((column, order.get() == (column, false)))>{name}</button>
            </th>
        }
    };
    let remark = move || match rows.read().len() {
        0 if query.read().is_empty() => Some("There are none yet."),
        0 => Some("Nothing matches."),
        count => (count > SHOWN).then_some("Search to find the others."),
    };
    view! {
        <section class="pane folder" aria-label=kind.title()>
            <div class="pane-heading">
                <h1>{kind.title()}</h1>
                <span class="spacer"></span>
                <TextInput value=query on_input=move |text| query.set(text) attr:aria-label="Search the list" attr:placeholder="Search" attr:data-own-undo=true />
                <button class="primary" on:click=move |_| task::spawn(shell::new_model(studio, kind))>
                    <Icon icon=LuPlus />
                    "Add"
                </button>
            </div>
            {children.map(|children| children())}
            <div class="listing">
                <table>
                    <thead>
                        <tr>{headings.iter().enumerate().map(heading).collect_view()} <th><span class="unseen">"Actions"</span></th></tr>
                    </thead>
                    <tbody>{afresh(move || rows.get().into_iter().take(SHOWN).map(|(id, cells)| row(studio, id, cells)).collect_view())}</tbody>
                </table>
                {move || remark().map(|remark| view! { <p class="empty-state">{remark}</p> })}
            </div>
        </section>
    }
}

fn row(studio: Studio, id: ModelId, mut cells: Vec<String>) -> impl IntoView {
    let (name, id) = (cells.remove(0), StoredValue::new(id));
    let (edit, delete) = (format!("Edit {name}"), format!("Delete {name}"));
    view! {
        <tr>
            <td><Link to=Page::Model(id.get_value())>{name}</Link></td>
            {cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}
            <td class="actions">
                <IconButton icon=LuPencil label=edit on:click=move |_| studio.go(Page::Model(id.get_value())) />
                <IconButton icon=LuTrash2 label=delete on:click=move |_| task::spawn(shell::delete_model(studio, id.get_value())) />
            </td>
        </tr>
    }
}
