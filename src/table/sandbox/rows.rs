//! The sandbox's rows as a spreadsheet. An edit is an update, and the first row collects the next insert: there it keeps its
//! place while rows come and go.

use std::sync::Arc;

use icondata_lu::{LuChevronLeft, LuChevronRight, LuGitCompareArrows, LuPlus, LuTrash2, LuUndo2};
use leptos::prelude::*;
use schemawright_core::literal::Literal;
use schemawright_core::sheet::{Room, Sheet};
use schemawright_core::table::Table;
use schemawright_core::table::sandbox::{Action, Effect as Outcome, Page, Row, Write};
use schemawright_core::wording::counted;

use super::session::Session;
use crate::browser::task;
use crate::widgets::grid::{Cursor, Entry, Grid, Look, Place, Stage};
use crate::widgets::{Icon, IconButton};

#[derive(Clone, Copy)]
struct Editor {
    session: Session,
    is_writable: Memo<bool>,
    cursor: StoredValue<Option<Cursor>>,
}

#[component]
pub fn Rows(session: Session) -> impl IntoView {
    let editor = Editor { session, is_writable: session.about(Table::is_writable), cursor: StoredValue::new(None) };
    let sheet = Memo::new(move |_| Arc::new(editor.sheet()));
    let cursor = Cursor::new(
        sheet,
        Callback::new(move |place| editor.look(place)),
        Callback::new(move |entry| editor.enter(&entry)),
    );
    editor.cursor.set_value(Some(cursor));

    let selected = Memo::new(move |_| {
        session.page.read().row(editor.index(cursor.place.get().row)?).filter(|_| editor.is_writable.get())
    });
    let is_deleted = Memo::new(move |_| editor.is_deleted(cursor.place.get().row));
    let on_selected = move |action: fn(Row) -> Action| {
        selected.get().into_iter().for_each(|row| session.act(move |page| action(page.latest(row.clone()))));
    };
    let delete = move |_| {
        on_selected(if is_deleted.get() {
            |row| Action::Write(vec![Write::Restore(row)])
        } else {
            |row| Action::Write(vec![Write::Delete(row)])
        });
    };
    let add = move |_| {
        if editor.session.pending.read().is_empty() { editor.go_to_new_row() } else { editor.insert_pending() }
    };
    let has_version = session.about(|table| table.version.is_some());
    view! {
        <div class="toolbar">
            <Show when=move || editor.is_writable.get()>
                <button class:primary=move || !editor.session.pending.read().is_empty() on:click=add>
                    <Icon icon=LuPlus />
                    {move || if editor.session.pending.read().is_empty() { "New row" } else { "Insert row" }}
                </button>
                <button disabled=move || selected.read().is_none() on:click=delete>
                    <Icon icon=Signal::derive(move || if is_deleted.get() { LuUndo2 } else { LuTrash2 }) />
                    {move || if is_deleted.get() { "Restore row" } else { "Delete row" }}
                </button>
                <Show when=move || has_version.get()>
                    <button
                        title="Someone else updates this row, and then you do, with the version from before"
                        disabled=move || selected.read().is_none() || is_deleted.get()
                        on:click=move |_| on_selected(Action::UpdateStale)
                    >
                        <Icon icon=LuGitCompareArrows />
                        "Stale update"
                    </button>
                </Show>
            </Show>
            <span class="spacer"></span>
            <Pager session />
        </div>
        <Grid label="Rows" sheet cursor />
    }
}

#[component]
fn Pager(session: Session) -> impl IntoView {
    let extent =
        Memo::new(move |_| session.page.with(|page| (page.offset, page.offset + page.sheet.rows.len(), page.total)));
    let back = move |_| {
        let (start, end, _) = extent.get();
        session.offset.set(start.saturating_sub(if end < extent.get().2 { end - start } else { Room::ROWS }));
    };
    let label = move || match extent.get() {
        (0, end, total) if end == total => counted(total, "row"),
        (start, end, total) => format!("{}–{end} of {total} rows", start + 1),
    };
    view! {
        <span class="hint">{label}</span>
        <Show when=move || extent.with(|(start, end, total)| end - start != *total)>
            <IconButton icon=LuChevronLeft label="Earlier rows" disabled=Signal::derive(move || extent.get().0 == 0) on:click=back />
            <IconButton
                icon=LuChevronRight
                label="Later rows"
                disabled=Signal::derive(move || extent.get().1 == extent.get().2)
                on:click=move |_| session.offset.set(extent.get().1)
            />
        </Show>
    }
}

impl Editor {
    /// Where a row of the grid is in the page. None for the new one.
    fn index(self, row: usize) -> Option<usize> {
        row.checked_sub(self.is_writable.get().into())
    }

    fn is_deleted(self, row: usize) -> bool {
        self.index(row).is_some_and(|index| self.session.page.read().is_deleted.get(index) == Some(&true))
    }

    fn sheet(self) -> Sheet {
        let (mut sheet, pending) = (self.session.page.read().sheet.clone(), self.session.pending.read());
        let new_row = sheet.columns.iter().map(|column| pending.get(&column.name).cloned().flatten()).collect();
        sheet.rows.splice(..0, self.is_writable.get().then_some(new_row));
        sheet
    }

    fn look(self, Place { row, column }: Place) -> Look {
        let page = self.session.page.read();
        let (source, is_struck) = (page.sources.get(column).cloned().flatten(), self.is_deleted(row));
        let is_first = page.sources.iter().position(Option::is_none) == Some(column);
        Look {
            is_locked: source.is_some() || is_struck || !self.is_writable.get(),
            is_struck,
            placeholder: self
                .index(row)
                .is_none()
                .then(|| source.unwrap_or_else(|| if is_first { "new row" } else { "" }.to_owned())),
            ..Look::default()
        }
    }

    fn enter(self, Entry { place, cells, stage }: &Entry) {
        let page = self.session.page.get_untracked();
        let mut changes = cells.iter().map(|cells| changes(&page, place.column, cells));
        let first = self.index(place.row);
        match (stage, first) {
            (Stage::Typing | Stage::Abandoned, _) => {}
            (Stage::Entered, None) => self.insert_pending(),
            (Stage::Entered, Some(_)) => {
                self.cursor.get_value().into_iter().for_each(|it| it.go(Place { row: place.row + 1, ..*place }));
            }
            (Stage::Done, None) if cells.len() == 1 => self.session.pending.update(|pending| {
                pending.extend(changes.next().into_iter().flatten());
                pending.retain(|_, value| value.is_some());
            }),
            (Stage::Done, _) => {
                let edits: Vec<_> = (0..).map(|offset| page.row(first? + offset)).zip(changes).collect();
                let write = |page: &Page, (row, changes): (Option<Row>, Row)| match row {
                    Some(row) => Write::Update { row: page.latest(row), changes },
                    None => Write::Insert(changes),
                };
                self.session
                    .act(move |page| Action::Write(edits.iter().cloned().map(|edit| write(page, edit)).collect()));
            }
        }
    }

    /// A row that is refused comes back, to be mended.
    fn insert_pending(self) {
        let row = self.session.pending.try_update(std::mem::take).unwrap_or_default();
        task::spawn(async move {
            let outcome =
                self.session.perform_or_cancel(|_| Action::Write(vec![Write::Insert(row.clone())]), &[]).await;
            if !matches!(outcome, Some(Outcome::Done(_))) {
                self.session
                    .pending
                    .try_update(|pending| *pending = row.into_iter().chain(std::mem::take(pending)).collect());
            }
            Some(())
        });
        self.go_to_new_row();
    }

    fn go_to_new_row(self) {
        let column = self.session.page.read_untracked().sources.iter().position(Option::is_none).unwrap_or(0);
        self.cursor.get_value().inspect(|cursor| cursor.go(Place { row: 0, column }));
    }
}

/// The cells from column `from` on, less those that are not the user's to give.
fn changes(page: &Page, from: usize, cells: &[String]) -> Row {
    let columns =
        page.sheet.columns.iter().zip(&page.sources).skip(from).zip(cells).filter(|((_, source), _)| source.is_none());
    columns.map(|((column, _), text)| (column.name.clone(), Literal::from_field(text).map(str::to_owned))).collect()
}
