//! The changes that are made from the diagram: a new table, and a new relation.

use leptos::prelude::*;
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::diagram::{End, WIDTH};
use schemawright_core::model::{Identity, Kind, Model, Namespace};
use schemawright_core::path::Path;
use schemawright_core::project::unused_name;
use schemawright_core::table::{Field, Relation, Store, Table};
use schemawright_workspace::{Edit, ModelId, Version};
use web_sys::SubmitEvent;

use super::Board;
use crate::editor;
use crate::shell::{self, Studio};
use crate::widgets::{Choice, Labelled, afresh, dialog, toast};

/// In the middle of the view and in any schema that is shown, with a key to draw relations to.
pub(super) async fn new_table(board: Board) -> Option<()> {
    let namespace =
        Namespace::Table { store: Store::Relational, schema: board.filter.get_untracked().schema.unwrap_or_default() };
    let identity =
        shell::ask_identity(board.studio, "New table", Identity { namespace, ..Identity::unnamed(Kind::Table) })
            .await?;
    let mut model = Model::blank(identity.clone());
    let table = model.table_mut()?;
    (table.fields, table.primary_key) =
        (vec![Field { mandatory: true, ..Field::new("id", "bigint".parse().ok()?) }], vec!["id".to_owned()]);
    let id = board.studio.store.new_id();
    sound(board.studio, &id, &Version::of(model.clone()), Diagnostic::is_error).await?;
    if board.filter.try_with_untracked(|it| it.focus.is_some() || it.kind.is_some_and(|kind| kind != Kind::Table))? {
        board.filter.update(|filter| (filter.focus, filter.kind) = (None, None));
    }
    let (camera, mut diagram) = (board.camera.get_untracked(), board.pinned());
    let [x, y] = camera.point(camera.middle());
    diagram.place(&identity, board.drawing.read_untracked().free_place([x - WIDTH / 2, y]));
    board.studio.store.edit(Edit::Place { id, model, diagram });
    board.select(board.drawing.with_untracked(|it| it.boxes.len().checked_sub(1)));
    Some(())
}

/// To a field, or else to the key of the table.
pub(super) async fn draw_relation(board: Board, from: End, to: End) -> Option<()> {
    let name =
        |End { node, row }| Some(board.drawing.read_untracked().diagram.nodes.get(node)?.rows.get(row?)?.name.clone());
    let field = name(from)?;
    let target = table(board.studio, &board.id(to.node)).ok_or("A relation leads to a table.").map_err(toast).ok()?;
    relate(board, board.id(from.node), Some(field), &target, name(to)).await
}

pub(super) async fn ask_relation(board: Board, node: usize) -> Option<()> {
    let (id, studio) = (board.id(node), board.studio);
    let owner = table(studio, &id)?;
    let models = studio.store.workspace.read_untracked().readable();
    let mut tables: Vec<Table> =
        models.iter().filter_map(|(_, it)| it.table()).filter(|it| it.store == owner.store).cloned().collect();
    tables.sort_by_cached_key(|it| it.full_name().to_string().to_lowercase());
    let choices = |first: &str, table: &Table| -> Vec<_> {
        [(None, first.to_owned())]
            .into_iter()
            .chain(table.fields.iter().enumerate().map(|(index, it)| (Some(index), it.name.clone())))
            .collect()
    };
    let (fields, tables) = (choices("(a new field)", &owner), std::sync::Arc::new(tables));
    let (names, listed) = (tables.iter().map(|it| it.full_name().to_string()).enumerate().collect(), tables.clone());
    let (from, target, to) = dialog::show("dialog", format!("New relation of {}", owner.name), move |answer| {
        let (from, target, to) = (RwSignal::new(None), RwSignal::new(0), RwSignal::new(None));
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            answer.give((from.get(), target.get(), to.get()));
        };
        let keys = move || view! { <Choice options=choices("(its key)", &listed[target.get()]) value=to on_change=move |it| to.set(it) /> };
        view! {
            <form on:submit=submit>
                <div class="dialog-body">
                    <Labelled label="From field"><Choice options=fields value=from on_change=move |it| from.set(it) /></Labelled>
                    <Labelled label="To table"><Choice options=names value=target on_change=move |it| { to.set(None); target.set(it); } /></Labelled>
                    <Labelled label="To field">{afresh(keys)}</Labelled>
                </div>
                <div class="dialog-buttons">
                    <button type="button" on:click=move |_| answer.cancel()>"Cancel"</button>
                    <button class="primary">"Add"</button>
                </div>
            </form>
        }
        .into_any()
    })
    .await?;
    let name = |table: &Table, index: Option<usize>| index.map(|it| table.fields[it].name.clone());
    relate(board, id, name(&owner, from), &tables[target], name(&tables[target], to)).await
}

fn table(studio: Studio, id: &ModelId) -> Option<Table> {
    studio.store.workspace.read_untracked().current(id)?.table().cloned()
}

/// Without a field to start from, it adds those that it needs. A table that has a draft gets it there.
async fn relate(board: Board, id: ModelId, from: Option<String>, target: &Table, to: Option<String>) -> Option<()> {
    let studio = board.studio;
    let before = studio.store.workspace.read_untracked().current(&id)?.clone();
    let mut model = before.described().ok_or("Fix the text of its draft first.").map_err(toast).ok()?;
    let (owner, mut relation) =
        (model.table_mut()?, Relation { from: from.into_iter().collect(), ..Relation::default() });
    relation.aim(&owner.schema, &target.schema, &target.name);
    relation.to = to.map_or_else(|| target.row_key().to_vec(), |to| vec![to]);
    if relation.from.is_empty() {
        for key in relation.to.iter().filter_map(|name| target.field(name)) {
            let wanted =
                if key.name.eq_ignore_ascii_case("id") { format!("{}_id", target.name) } else { key.name.clone() };
            relation.from.push(unused_name(&wanted, |name| owner.field_like(name).is_some()));
            owner.fields.push(Field::new(relation.from.last()?, key.field_type));
        }
    }
    let is_new = owner.relations.iter().all(|it| (&it.from, it.target(owner)) != (&relation.from, target.full_name()));
    is_new.then_some(()).ok_or("They are related already.").map_err(toast).ok()?;
    let at = Path::from(["relations"]).join(owner.relations.len());
    owner.relations.push(relation);
    let (version, has_draft) = (Version::of(model.clone()), studio.store.workspace.read_untracked().has_draft(&id));
    // In focus, the positions on the screen are not those of the project.
    let diagram = board.filter.read_untracked().focus.is_none().then(|| board.pinned());
    sound(studio, &id, &version, |it| it.path.0.starts_with(&at.0) || (it.is_error() && !has_draft)).await?;
    (studio.store.workspace.read_untracked().current(&id) == Some(&before)).then_some(())?;
    studio.store.edit(match diagram {
        _ if has_draft => Edit::Draft { id, version, burst: None },
        Some(diagram) => Edit::Place { id, model, diagram },
        None => Edit::Save { id, model },
    });
    Some(())
}

/// Says why, if it has a problem that `matters`.
async fn sound(studio: Studio, id: &ModelId, version: &Version, matters: impl Fn(&Diagnostic) -> bool) -> Option<()> {
    let problems = editor::check(studio, id, version).await.map_err(toast).ok()?;
    problems.into_iter().map(|it| it.diagnostic).find(matters).map_or(Ok(()), |it| Err(it.message)).map_err(toast).ok()
}
