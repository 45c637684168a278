//! The cell that a grid's keys and pastes go to. It is a real text box with its value selected, so typing replaces that.

use std::sync::Arc;

use leptos::html::Textarea;
use leptos::prelude::*;
use schemawright_core::sheet::Sheet;
use schemawright_core::tabular::copied_cells;
use web_sys::{ClipboardEvent, KeyboardEvent};

use super::ROW_HEIGHT;
use crate::browser;
use crate::widgets::{Viewport, toast};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

/// What is special about a cell.
#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub is_locked: bool,
    /// It is on unless it is empty.
    pub is_switch: bool,
    pub is_struck: bool,
    pub placeholder: Option<String>,
    pub problem: Option<String>,
}

/// Rows of cells that were typed or pasted, from a place on.
pub struct Entry {
    pub place: Place,
    pub cells: Vec<Vec<String>>,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Typing,
    Done,
    Abandoned,
    /// Enter was pressed here, after any entry was done. There are no cells.
    Entered,
}

#[derive(Clone, Copy)]
pub struct Cursor {
    /// Always within the sheet.
    pub place: Memo<Place>,
    pub(super) viewport: Viewport,
    sheet: Memo<Arc<Sheet>>,
    wanted: RwSignal<Place>,
    wants_focus: RwSignal<bool>,
    /// Whether the left and right arrows move within the text.
    is_open: RwSignal<bool>,
    typed: StoredValue<Option<(Place, String)>>,
    look: Callback<Place, Look>,
    on_entry: Callback<Entry>,
}

impl Cursor {
    pub fn new(sheet: Memo<Arc<Sheet>>, look: Callback<Place, Look>, on_entry: Callback<Entry>) -> Self {
        let wanted = RwSignal::new(Place::default());
        let place = Memo::new(move |_| {
            let (Place { row, column }, sheet) = (wanted.get(), sheet.read());
            Place {
                row: row.min(sheet.rows.len().saturating_sub(1)),
                column: column.min(sheet.columns.len().saturating_sub(1)),
            }
        });
        let (wants_focus, is_open, typed) = (RwSignal::new(false), RwSignal::new(false), StoredValue::new(None));
        Self { place, viewport: Viewport::new(ROW_HEIGHT), sheet, wanted, wants_focus, is_open, typed, look, on_entry }
    }

    /// Moves there with the focus, once what is being typed is done.
    pub fn go(self, place: Place) {
        self.select(place);
        self.wants_focus.set(true);
    }

    pub fn select(self, place: Place) {
        self.finish(Stage::Done);
        self.wanted.set(place);
        self.viewport.reach(self.place.get_untracked().row);
    }

    pub(super) fn look(self, place: Place) -> Look {
        self.look.run(place)
    }

    /// Puts the caret at the end of the value, to edit rather than replace it.
    pub(super) fn open(self) {
        let look = self.look(self.place.get());
        self.is_open.set(!look.is_locked && !look.is_switch);
    }

    pub(super) fn flip(self, place: Place) {
        self.enter(place, if self.value(place).is_empty() { "yes" } else { "" }, Stage::Done);
    }

    fn value(self, Place { row, column }: Place) -> String {
        self.sheet.read().rows.get(row).and_then(|row| row.get(column)?.clone()).unwrap_or_default()
    }

    fn enter(self, place: Place, text: &str, stage: Stage) {
        self.on_entry.try_run(Entry { place, cells: vec![vec![text.to_owned()]], stage });
    }

    fn finish(self, stage: Stage) {
        if let Some((place, text)) = self.typed.try_update_value(Option::take).flatten() {
            self.enter(place, &text, stage);
        }
        self.is_open.try_set(false);
    }

    fn on_key(self, event: &KeyboardEvent) {
        let (place @ Place { row, column }, is_open) = (self.place.get(), self.is_open.get());
        let (look, last) = (self.look(place), self.sheet.read().columns.len().saturating_sub(1));
        let (is_command, is_back) = (event.ctrl_key() || event.meta_key(), event.shift_key());
        let go = |row, column| self.go(Place { row, column });
        match event.key().as_str() {
            _ if event.is_composing() || event.alt_key() => return,
            // Save and undo act on the model, so what is being typed must be in it.
            "s" | "z" | "y" | "Z" if is_command && browser::closest(event, "[data-own-undo]").is_none() => {
                return self.finish(Stage::Done);
            }
            "ArrowUp" => go(if is_command { 0 } else { row.saturating_sub(1) }, column),
            "ArrowDown" => {
                go(if is_command { self.sheet.read().rows.len().saturating_sub(1) } else { row + 1 }, column);
            }
            "PageUp" => go(row.saturating_sub(15), column),
            "PageDown" => go(row + 15, column),
            "ArrowLeft" if !is_open => go(row, column.saturating_sub(1)),
            "ArrowRight" if !is_open => go(row, column + 1),
            "Home" if !is_open => go(row, 0),
            "End" if !is_open => go(row, last),
            "Tab" if is_back && column > 0 => go(row, column - 1),
            "Tab" if !is_back && column < last => go(row, column + 1),
            "Enter" if !is_back => {
                self.finish(Stage::Done);
                self.on_entry.run(Entry { place, cells: Vec::new(), stage: Stage::Entered });
            }
            "Escape" => self.finish(Stage::Abandoned),
            "F2" => self.open(),
            " " if look.is_switch => self.flip(place),
            "Delete" if !is_open && !look.is_locked => self.enter(place, "", Stage::Done),
            key if look.is_locked && key.chars().count() == 1 && !is_command => toast("This cell cannot be typed in."),
            _ => return,
        }
        event.prevent_default();
    }

    fn on_paste(self, event: &ClipboardEvent) {
        let text = event.clipboard_data().and_then(|clipboard| clipboard.get_data("text/plain").ok());
        if let Some(text) = text.filter(|text| text.contains(['\t', '\n']) && !self.is_open.get()) {
            event.prevent_default();
            self.on_entry.run(Entry { place: self.place.get(), cells: copied_cells(&text), stage: Stage::Done });
        }
    }
}

#[component]
pub(super) fn CursorCell(cursor: Cursor, row: usize, edges: Memo<Vec<usize>>) -> impl IntoView {
    let input = NodeRef::<Textarea>::new();
    let look = Memo::new(move |_| cursor.look(cursor.place.get()));
    let edge = move |offset| edges.read().get(cursor.place.get().column + offset).copied().unwrap_or(0);
    let label = move || {
        cursor
            .sheet
            .read()
            .columns
            .get(cursor.place.get().column)
            .map(|column| format!("{}, row {}", column.name, row + 1))
    };
    Effect::new(move || {
        // Once the cursor has left the row, the focus is for the box that is about to be drawn in another.
        let Some(input) = input.get().filter(|_| cursor.place.get().row == row) else { return };
        let value = cursor.value(cursor.place.get());
        if cursor.wants_focus.get() {
            *cursor.wants_focus.write_untracked() = false;
            input.focus().unwrap_or_default();
            cursor.viewport.bring_across(untrack(|| edge(0)..edge(1)));
        }
        let is_open = cursor.is_open.get();
        if cursor.typed.read_value().is_none() {
            input.set_value(&value);
            // `select` would take the focus from wherever it is.
            input.set_selection_range(if is_open { u32::MAX } else { 0 }, u32::MAX).unwrap_or_default();
        }
    });
    // Rows that come or go can move the cursor, and the focus must go with it.
    on_cleanup(move || {
        if input.try_get_untracked().flatten().is_some_and(|input| input.matches(":focus").unwrap_or(false)) {
            cursor.wants_focus.try_set(true);
        }
    });
    let on_input = move |event| {
        let (place, text) = (cursor.place.get(), event_target_value(&event));
        cursor.typed.set_value(Some((place, text.clone())));
        cursor.is_open.set(true);
        cursor.enter(place, &text, Stage::Typing);
    };
    view! {
        <div
            role="gridcell"
            class="cursor"
            class:is-open=cursor.is_open

            style:left=move || format!("{}px", edge(0) + 5)
            style:width=move || format!("{}px", edge(1).saturating_sub(edge(0)))
        >
            <textarea
                node_ref=input
                rows="1"
                wrap="off"
                spellcheck="false"
                aria-label=label
                title=move || look.get().problem
                readonly=move || look.read().is_locked || look.read().is_switch
                on:input=on_input
                on:keydown=move |event| cursor.on_key(&event)
                on:paste=move |event| cursor.on_paste(&event)

                on:blur=move |_| cursor.finish(Stage::Done)
            ></textarea>
        </div>
    }
}
