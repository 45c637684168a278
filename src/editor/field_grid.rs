//! The fields of a table or a staging entity as a spreadsheet, with an empty last row to type the next one into.

use std::sync::Arc;

use icondata_lu::{LuArrowDown, LuArrowUp, LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::path::{Path, Step};
use schemawright_core::sheet::{Column, Sheet};
use schemawright_core::table::{Field, FieldColumn, FieldType, Fielded};

use super::Part;
use crate::widgets::grid::{Cursor, Entry, Grid, Look, Place, Stage};
use crate::widgets::{Icon, IconButton, afresh, toast};

#[derive(Clone, Copy)]
pub struct FieldGrid {
    of: Subject,
    sheet: Memo<Arc<Sheet>>,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
struct Subject {
    fields: Part<Vec<Field>>,
    /// Which of a staging model's entities has the fields.
    entity: usize,
    columns: &'static [FieldColumn],
}

impl FieldGrid {
    pub fn new(fields: Part<Vec<Field>>, entity: usize, columns: &'static [FieldColumn]) -> Self {
        let of = Subject { fields, entity, columns };
        let sheet = Memo::new(move |_| Arc::new(of.sheet()));
        let (before_typing, own) = (StoredValue::new(None), StoredValue::new(None::<Cursor>));
        let on_entry = move |entry: Entry| match (entry.stage, own.get_value()) {
            (Stage::Entered, Some(cursor)) => {
                let row = entry.place.row + 1;
                let is_new = row + 1 >= sheet.read().rows.len();
                cursor.go(Place { row, column: if is_new { 0 } else { entry.place.column } });
            }
            _ => of.enter(before_typing, &entry).unwrap_or_default(),
        };
        let cursor = Cursor::new(sheet, Callback::new(move |place| of.look(place)), Callback::new(on_entry));
        own.set_value(Some(cursor));
        if untrack(|| fields.with(Vec::is_empty)) == Some(true) {
            cursor.go(Place::default());
        }
        Self { of, sheet, cursor }
    }

    /// Selects the field that `path`, from the fields' owner, is in. True if the grid has a cell for it, which then has the focus.
    pub fn reveal(self, path: &Path) -> bool {
        let (row, column) = match path.0.as_slice() {
            [Step::Key(key)] if key == "fields" => (0, Some(0)),
            [Step::Key(key), Step::Index(row), Step::Key(setting), ..] if key == "fields" => {
                (*row, self.of.columns.iter().position(|column| column.key() == setting))
            }
            _ => return false,
        };
        column.map_or_else(
            || self.cursor.select(Place { row, column: 0 }),
            |column| self.cursor.go(Place { row, column }),
        );
        column.is_some()
    }

    /// `settings` is the form for what a field has beside its cells.
    pub fn view(self, settings: impl Fn(Part<Field>) -> AnyView + Send + 'static) -> AnyView {
        let Self { of, sheet, cursor } = self;
        let (count, widths) =
            (of.fields.watch(Vec::len), of.columns.iter().map(|&column| width(column)).collect::<Vec<_>>());
        let selected = Memo::new(move |_| Some(cursor.place.get().row).filter(|&row| row < count.get()));
        let neighbour = move |step: isize| selected.get()?.checked_add_signed(step).filter(|&row| row < count.get());
        let swap = move |step| {
            if let Some((from, row)) = selected.get().zip(neighbour(step)) {
                of.fields.change(|fields| fields.swap(from, row));
                cursor.go(Place { row, ..cursor.place.get() });
            }
        };
        let remove =
            move |row| of.fields.root.change(None, |model| model.change_fields(of.entity, |it| it.remove_field(row)));
        let delete = move || selected.get().and_then(remove).unwrap_or_default();
        let on_key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
            "ArrowUp" if event.alt_key() => swap(-1),
            "ArrowDown" if event.alt_key() => swap(1),
            "Delete" if event.alt_key() => delete(),
            _ => {}
        };
        let settings = move || {
            match selected.get() {
            Some(row) => untrack(|| settings(of.fields.at(row))),
            None => view! { <p class="hint">"Type a name, Tab to its type, and Enter for the next field. Or paste rows from a spreadsheet."</p> }.into_any(),
        }
        };
        view! {
            <div class="field-grid" on:keydown=on_key>
                <Grid label="Fields" sheet cursor widths />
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

/// In pixels.
fn width(column: FieldColumn) -> usize {
    match column {
        FieldColumn::Name => 146,
        FieldColumn::Type => 104,
        FieldColumn::Length => 60,
        FieldColumn::Decimals => 72,
        FieldColumn::Mandatory => 80,
        FieldColumn::Key => 46,
        FieldColumn::Default => 96,
        FieldColumn::Description => 190,
    }
}

impl Subject {
    fn sheet(self) -> Sheet {
        let version = self.fields.root.version.read();
        let row =
            |owner: &dyn Fielded, field| self.columns.iter().map(|&column| Some(owner.cell(field, column))).collect();
        let owner = version.model.as_ref().and_then(|model| model.fielded(self.entity));
        let rows =
            owner.into_iter().flat_map(|owner| owner.fields_and_key().0.iter().map(move |field| row(owner, field)));
        Sheet {
            columns: self.columns.iter().map(|column| Column::new(column.label(), FieldType::Text)).collect(),
            rows: rows.chain([vec![Some(String::new()); self.columns.len()]]).collect(),
        }
    }

    fn look(self, Place { row, column }: Place) -> Look {
        let look = |field: &Field, column: FieldColumn| Look {
            is_locked: !column.applies_to(field.field_type),
            is_switch: matches!(column, FieldColumn::Mandatory | FieldColumn::Key),
            is_struck: false,
            placeholder: match column {
                FieldColumn::Default if field.roles().is_empty() => Some(field.default_expression.clone()),
                FieldColumn::Default => Some(field.roles().join(", ")),
                FieldColumn::Description if field.is_virtual() => Some(format!("= {}", field.formula)),
                _ => None,
            },
            problem: self.fields.root.problem_within(&format!("{}/{row}/{}", self.fields.pointer(), column.key())),
        };
        let Some(&column) = self.columns.get(column) else { return Look::default() };
        self.fields.with(|fields| fields.get(row).map(|field| look(field, column))).flatten().unwrap_or_else(|| {
            let is_name = column == FieldColumn::Name;
            Look { is_locked: !is_name, placeholder: is_name.then(|| "new field".to_owned()), ..Look::default() }
        })
    }

    /// Each keystroke is applied to the model as it was before the first, so a name may pass through another's, or through
    /// none at all, without losing what refers to it.
    fn enter(self, before_typing: StoredValue<Option<Model>>, Entry { place, cells, stage }: &Entry) -> Option<()> {
        let (editing, was_typing) = (self.fields.root, before_typing.read_value().is_some());
        let before = before_typing.get_value().or_else(|| editing.version.get_untracked().described())?;
        before_typing.set_value((*stage == Stage::Typing).then(|| before.clone()));
        let is_past_the_end = place.row >= before.fielded(self.entity)?.fields_and_key().0.len();
        let mut after = before.clone();
        if *stage == Stage::Abandoned || (is_past_the_end && cells.iter().flatten().all(|cell| cell.trim().is_empty()))
        {
            after = before;
        } else if let Err(why) =
            after.change_fields(self.entity, |it| it.enter(place.row, &self.columns[place.column..], cells))?
        {
            (*stage == Stage::Done).then(|| toast(why));
            after = before;
        }
        let burst = (was_typing || *stage == Stage::Typing).then(|| format!("{place:?}"));
        editing.change(burst, |model| (*model != after).then(|| *model = after))
    }
}
