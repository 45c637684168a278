//! Rows of exact values, drawn only where they are in view. With a [`Cursor`], they can be edited as in a spreadsheet.

mod cursor;

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::sheet::{Column, Sheet};
use schemawright_core::wording::excerpt;

use self::cursor::CursorCell;
pub use self::cursor::{Cursor, Entry, Look, Place, Stage};
use super::{Viewport, Windowed};

const ROW_HEIGHT: usize = 26;
/// A little over the width of a character of the grid's font.
const CHARACTER: usize = 8;
/// So many are drawn wherever the view is.
const FEW_COLUMNS: usize = 32;

#[component]
pub fn Grid(
    label: &'static str,
    sheet: Memo<Arc<Sheet>>,
    #[prop(optional)] cursor: Option<Cursor>,
    /// In pixels. Without them, each column is as wide as its values.
    #[prop(optional)]
    widths: Vec<usize>,
    /// For a grid without a cursor.
    #[prop(optional)]
    look: Option<Callback<Place, Look>>,
) -> impl IntoView {
    let viewport = cursor.map_or_else(|| Viewport::new(ROW_HEIGHT).gradual(), |cursor| cursor.viewport);
    let least = if cursor.is_some() { 9 } else { 4 };
    let edges =
        Memo::new(
            move |_| {
                if widths.is_empty() { edges(fitted(&sheet.read(), least)) } else { edges(widths.iter().copied()) }
            },
        );
    let columns = Memo::new(move |_| {
        let (edges, across) = (edges.read(), viewport.across());
        let margin = if edges.len() > FEW_COLUMNS { 200 } else { edges[edges.len() - 1] };
        let first = edges.partition_point(|&edge| edge + margin <= across.start).saturating_sub(1);
        first..edges.partition_point(|&edge| edge < across.end + margin).min(edges.len() - 1)
    });
    let template = move || {
        let (edges, columns) = (edges.read(), columns.get());
        let widths = columns.clone().map(|column| edges[column + 1] - edges[column]);
        let widths: Vec<_> =
            widths.chain([edges[edges.len() - 1] - edges[columns.end]]).map(|width| format!("{width}px")).collect();
        format!("--indent: {}px; --columns: {}", edges[columns.start], widths.join(" "))
    };
    let count = Memo::new(move |_| sheet.read().rows.len());
    view! {
        <div class="grid" style=template>
            <Windowed
                viewport
                count
                row=move |index| row(sheet, index, columns, edges, cursor, look)
                attr:role=if cursor.is_some() { "grid" } else { "table" }
                attr:aria-label=label
                attr:aria-rowcount=move || count.get() + 1
                attr:tabindex=cursor.is_none().then_some("0")
            >
                <div role="row" class="header" aria-rowindex="1">
                    {move || sheet.read().columns.get(columns.get()).into_iter().flatten().map(heading).collect_view()}
                </div>
            </Windowed>
        </div>
    }
}

fn fitted(sheet: &Sheet, least: usize) -> impl Iterator<Item = usize> {
    sheet.columns.iter().enumerate().map(move |(index, column)| {
        let values = sheet.rows.iter().map(|row| row[index].as_ref().map_or(4, String::len));
        let longest = values.fold(column.name.len() + column.unit_of_measure.len() + 1, usize::max);
        longest.clamp(least, 42) * CHARACTER + 18
    })
}

/// Where each column starts, and where the last ends.
fn edges(widths: impl Iterator<Item = usize>) -> Vec<usize> {
    widths.fold(vec![0], |mut edges, width| {
        edges.push(edges[edges.len() - 1] + width);
        edges
    })
}

fn heading(column: &Column) -> impl IntoView + use<> {
    view! {
        <div role="columnheader" class:number=column.field_type.is_numeric() title=column.field_type.to_string()>
            {column.name.clone()}
            {(!column.unit_of_measure.is_empty()).then(|| view! { <small>{column.unit_of_measure.clone()}</small> })}
        </div>
    }
}

fn row(
    sheet: Memo<Arc<Sheet>>,
    row: usize,
    columns: Memo<std::ops::Range<usize>>,
    edges: Memo<Vec<usize>>,
    cursor: Option<Cursor>,
    look: Option<Callback<Place, Look>>,
) -> AnyView {
    let cells = move || {
        let sheet = sheet.read();
        let cell = |column| {
            let value = sheet.rows.get(row)?.get(column).map(Option::<String>::as_deref)?;
            let place = Place { row, column };
            let look = cursor.map(|it| it.look(place)).or_else(|| look?.try_run(place)).unwrap_or_default();
            Some(cell(value, &sheet.columns[column], look, cursor.map(|cursor| (cursor, place))))
        };
        columns.get().filter_map(cell).collect_view()
    };
    let has_cursor = Memo::new(move |_| cursor.as_ref().is_some_and(|cursor| cursor.place.get().row == row));
    view! {
        <div role="row" aria-rowindex=row + 2 class:has-cursor=has_cursor>
            {cells}
            {move || cursor.filter(|_| has_cursor.get()).map(|cursor| view! { <CursorCell cursor row edges /> })}
        </div>
    }
    .into_any()
}

fn cell(value: Option<&str>, column: &Column, look: Look, editable: Option<(Cursor, Place)>) -> AnyView {
    let title = value.filter(|value| value.len() > 40).map(|value| value[..value.floor_char_boundary(2000)].to_owned());
    let text = excerpt(value.unwrap_or("null")).into_owned();
    let is_number = column.field_type.is_numeric();
    let Look { is_locked, is_switch, is_struck, placeholder, problem } = look;
    let Some((cursor, place)) = editable else {
        return view! {
            <div role="cell" class:number=is_number class:null=value.is_none() class:struck=is_struck class:has-problem=problem.is_some() title=problem.clone().or(title)>{text}</div>
        }
        .into_any();
    };
    let placeholder = placeholder.filter(|_| value.is_none_or(str::is_empty));
    let switch = is_switch.then(|| {
        let label = format!("{}, row {}", column.name, place.row + 1);
        view! { <input type="checkbox" tabindex="-1" aria-label=label prop:checked=!text.is_empty() on:change=move |_| cursor.flip(place) /> }
    });
    view! {
        <div
            role="gridcell"
            class:number=is_number
            class:null=value.is_none() || placeholder.is_some()
            class:locked=is_locked
            class:struck=is_struck
            class:has-problem=problem.is_some()
            title=problem.clone().or(title)
            on:dblclick=move |_| cursor.open()
            on:mousedown=move |event| {
                event.prevent_default();
                cursor.go(place);
            }
        >
            {switch}
            {placeholder.clone().unwrap_or_else(|| if is_switch && text == "yes" { String::new() } else { text })}
        </div>
    }
    .into_any()
}
