//! A table's fields as a spreadsheet, with an empty last row to type the next one into.

use std::sync::Arc;

use icondata_lu::{LuArrowDown, LuArrowUp, LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::path::{Path, Step};
use schemawright_core::sheet::{Column, Sheet};
use schemawright_core::table::{Field, FieldColumn, FieldType, Table};
use strum::VariantArray;

use super::field_settings;
use crate::editor::{Part, part};
use crate::widgets::grid::{Cursor, Entry, Grid, Look, Place, Stage};
use crate::widgets::{Icon, IconButton, afresh, toast};

const WIDTHS: [usize; FieldColumn::VARIANTS.len()] = [146, 104, 60, 72, 80, 46, 96, 240];

#[derive(Clone, Copy)]
pub struct FieldGrid {
    table: Part<Table>,
    sheet: Memo<Arc<Sheet>>,
    cursor: Cursor,
}

impl FieldGrid {
    pub fn new(table: Part<Table>) -> Self {
        let sheet = table.watch(|table| Arc::new(sheet(table)));
        let (before_typing, own) = (StoredValue::new(None), StoredValue::new(None::<Cursor>));
        let on_entry = move |entry: Entry| match (entry.stage, own.get_value()) {
            (Stage::Entered, Some(cursor)) => {
                let row = entry.place.row + 1;
                let is_new = row + 1 >= sheet.read().rows.len();
                cursor.go(Place { row, column: if is_new { 0 } else { entry.place.column } });
            }
            _ => enter(table, before_typing, &entry).unwrap_or_default(),
        };
        let cursor = Cursor::new(sheet, Callback::new(move |place| look(table, place)), Callback::new(on_entry));
        own.set_value(Some(cursor));
        if untrack(|| table.with(|table| table.fields.is_empty())) == Some(true) {
            cursor.go(Place::default());
        }
        Self { table, sheet, cursor }
    }

    /// Selects the field that `path` is in. True if the grid has a cell for it, which then has the focus.
    pub fn reveal(self, path: &Path) -> bool {
        let (row, column) = match path.0.as_slice() {
            [Step::Key(key)] if key == "fields" => (0, Some(0)),
            [Step::Key(key), Step::Index(row), Step::Key(setting), ..] if key == "fields" => {
                (*row, FieldColumn::VARIANTS.iter().position(|column| column.key() == setting))
            }
            _ => return false,
        };
        column.map_or_else(
            || self.cursor.select(Place { row, column: 0 }),
            |column| self.cursor.go(Place { row, column }),
        );
        column.is_some()
    }

    pub fn view(self) -> AnyView {
        let Self { table, sheet, cursor } = self;
        let count = table.watch(|table| table.fields.len());
        let selected = Memo::new(move |_| Some(cursor.place.get().row).filter(|&row| row < count.get()));
        let neighbour = move |step: isize| selected.get()?.checked_add_signed(step).filter(|&row| row < count.get());
        let swap = move |step| {
            if let Some((from, row)) = selected.get().zip(neighbour(step)) {
                table.change(|table| table.fields.swap(from, row));
                cursor.go(Place { row, ..cursor.place.get() });
            }
        };
        let delete = move || selected.get().into_iter().for_each(|row| table.change(|table| table.remove_field(row)));
        let on_key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
            "ArrowUp" if event.alt_key() => swap(-1),
            "ArrowDown" if event.alt_key() => swap(1),
            "Delete" if event.alt_key() => delete(),
            _ => {}
        };
        let settings = move || {
            match selected.get() {
            Some(row) => untrack(|| field_settings::form(part!(table.fields).at(row))),
            None => view! { <p class="hint">"Type a name, Tab to its type, and Enter for the next field. Or paste rows from a spreadsheet."</p> }.into_any(),
        }
        };
        view! {
            <div class="field-grid" on:keydown=on_key>
                <Grid label="Fields" sheet cursor widths=&WIDTHS />
            </div>
            <div class="toolbar">
                <button on:click=move |_| cursor.go(Place { row: count.get(), column: 0 })>
                    <Icon icon=LuPlus />
                    "Add field"
                </button>
                <span class="spacer"></span>
                <IconButton icon=LuArrowUp label="Move up" disabled=Signal::derive(move || neighbour(-1).is_none()) on:click=move |_| swap(-1) />
                <IconButton icon=LuArrowDown label="Move down" disabled=Signal::derive(move || neighbour(1).is_none()) on:click=move |_| swap(1) />
                <IconButton icon=LuTrash2 label="Delete field" disabled=Signal::derive(move || selected.get().is_none()) on:click=move |_| delete() />
            </div>
            <section class="settings" aria-label="Field settings">{afresh(settings)}</section>
        }
        .into_any()
    }
}

fn sheet(table: &Table) -> Sheet {
    let labels = FieldColumn::VARIANTS.iter().map(|column| column.label());
    let row = |field: &Field| {
        let cells = FieldColumn::VARIANTS.iter().map(|&column| table.cell(field, column));
        cells.map(Some).collect()
    };
    let rows = table.fields.iter().map(row).chain([vec![Some(String::new()); WIDTHS.len()]]);
    Sheet { columns: labels.map(|label| Column::new(label, FieldType::Text)).collect(), rows: rows.collect() }
}

fn look(table: Part<Table>, Place { row, column }: Place) -> Look {
    let field = table.with(|table| {
        table.fields.get(row).map(|field| (field.field_type, field.roles(), field.default_expression.clone()))
    });
    match (field.flatten(), FieldColumn::VARIANTS.get(column)) {
        (None, Some(FieldColumn::Name)) => Look { placeholder: Some("new field".to_owned()), ..Look::default() },
        (None, _) | (_, None) => Look { is_locked: true, ..Look::default() },
        (Some((field_type, roles, expression)), Some(&column)) => Look {
            is_locked: !column.applies_to(field_type),
            is_switch: matches!(column, FieldColumn::Mandatory | FieldColumn::Key),
            is_struck: false,
            placeholder: (column == FieldColumn::Default)
                .then(|| if roles.is_empty() { expression } else { roles.join(", ") }),
            problem: table.root.problem_within(&format!("/fields/{row}/{}", column.key())),
        },
    }
}

/// Each keystroke is applied to the table as it was before the first, so a name may pass through another's, or through
/// none at all, without losing what refers to it.
fn enter(
    table: Part<Table>,
    before_typing: StoredValue<Option<Table>>,
    Entry { place, cells, stage }: &Entry,
) -> Option<()> {
    let was_typing = before_typing.read_value().is_some();
    let before = before_typing.get_value().or_else(|| untrack(|| table.with(Table::clone)))?;
    before_typing.set_value((*stage == Stage::Typing).then(|| before.clone()));
    let is_nothing_new = place.row >= before.fields.len() && cells.iter().flatten().all(|cell| cell.trim().is_empty());
    let mut after = before.clone();
    if *stage == Stage::Abandoned || is_nothing_new {
        after = before;
    } else if let Err(why) = after.enter(place.row, place.column, cells) {
        (*stage == Stage::Done).then(|| toast(why));
        after = before;
    }
    let burst = (was_typing || *stage == Stage::Typing).then(|| format!("{place:?}"));
    table.root.change(burst, |model| (model.table() != Some(&after)).then(|| *model = Model::Table(after)))
}
