//! A list as a table with Add, whose open row has its inputs beneath.

use icondata_lu::{LuPencil, LuPlus, LuTrash2};
use leptos::html::Section;
use leptos::prelude::*;

use crate::browser::{self, task};
use crate::editor::Part;
use crate::widgets::{Icon, IconButton, afresh};

/// `cells` has a row for each element of `list`, starting with its name.
pub fn rows<T: Default>(
    (about, headings): (&'static str, &'static [&'static str]),
    (list, open): (Part<Vec<T>>, RwSignal<Option<usize>>),
    cells: Memo<Vec<Vec<String>>>,
    inputs: fn(Part<T>) -> AnyView,
) -> AnyView {
    let (panel, count) = (NodeRef::<Section>::new(), list.watch(Vec::len));
    let shown = Memo::new(move |_| open.get().filter(|&row| row < count.get()));
    let edit = move |row| {
        open.set(Some(row));
        task::spawn(async move {
            task::settle().await;
            browser::focus(&panel.try_get_untracked()??.into(), "select, input[type=text]").then_some(())
        });
    };
    let add = move |_| {
        list.change(|list| list.push(T::default()));
        edit(count.get().saturating_sub(1));
    };
    let delete = move |row| {
        list.change(|list| drop(list.remove(row)));
        open.set(None);
    };
    let line = move |row: usize| {
        let (own, problem) =
            (Memo::new(move |_| cells.read().get(row).cloned().unwrap_or_default()), list.at(row).problem());
        let label = move |verb: &'static str| {
            Signal::derive(move || format!("{verb} {}", own.read().first().map_or("", String::as_str)))
        };
        view! {
            <tr class:is-open=move || shown.get() == Some(row) class:has-problem=move || problem.read().is_some() title=problem>
                {move || own.get().into_iter().map(|cell| view! { <td on:click=move |_| edit(row)>{cell}</td> }).collect_view()}
                <td class="actions">
                    <IconButton icon=LuPencil label=label("Edit") on:click=move |_| edit(row) />
                    <IconButton icon=LuTrash2 label=label("Delete") on:click=move |_| delete(row) />
                </td>
            </tr>
        }
    };
    view! {
        <div class="toolbar">
            <button data-path=list.pointer() on:click=add>
                <Icon icon=LuPlus />
                "Add"
            </button>
            <span class="hint">{about}</span>
        </div>
        <div class="listing">
            <table>
                <thead>
                    <tr>{headings.iter().map(|&name| view! { <th>{name}</th> }).collect_view()} <th><span class="unseen">"Actions"</span></th></tr>
                </thead>
                <tbody>
                    <For each=move || 0..count.get() key=|&row| row children=line />
                </tbody>
            </table>
        </div>
        <section class="settings" aria-label="Open row" node_ref=panel hidden=move || shown.get().is_none()>
            {afresh(move || shown.get().map(|row| untrack(|| inputs(list.at(row)))))}
        </section>
    }
    .into_any()
}
