//! Rows of exact values, drawn only where they are in view.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::payload::Column;
use schemawright_core::wording::excerpt;
use schemawright_worker::Sheet;

use super::{Viewport, Windowed};

const ROW_HEIGHT: usize = 26;
/// A little over the width of a character of the grid's font.
const CHARACTER: usize = 8;

#[component]
pub fn Grid(sheet: Memo<Arc<Sheet>>) -> impl IntoView {
    let viewport = Viewport::new(ROW_HEIGHT);
    let edges = Memo::new(move |_| edges(&sheet.read()));
    let columns = Memo::new(move |_| {
        let (edges, across) = (edges.read(), viewport.across());
        let first = edges.partition_point(|&edge| edge + 2000 <= across.start).saturating_sub(1);
        first..edges.partition_point(|&edge| edge < across.end + 2000).min(edges.len() - 1)
    });
    let template = move || {
        let (edges, columns) = (edges.read(), columns.get());
        let widths = columns.clone().map(|column| edges[column + 1] - edges[column]);
        let widths: Vec<_> =
            widths.chain([edges[edges.len() - 1] - edges[columns.end]]).map(|width| format!("{width}px")).collect();
        format!("--indent: {}px; --columns: {}", edges[columns.start], widths.join(" "))
    };
    let row = move |index: usize| {
        let cells = move || {
            let sheet = sheet.read();
            let cells = sheet.rows.get(index).into_iter().flat_map(|row| row.iter().zip(&sheet.columns));
            cells
                .take(columns.get().end)
                .skip(columns.get().start)
                .map(|(value, column)| cell(value.as_deref(), column))
                .collect_view()
        };
        view! {
            <div role="row" aria-rowindex=index + 2>
                {cells}
            </div>
        }
        .into_any()
    };
    let count = Signal::derive(move || sheet.read().rows.len());
    view! {
        <div class="grid" style=template>
            <Windowed
                viewport
                count
                row
                attr:role="table"
                attr:aria-label="Stored rows"
                attr:aria-rowcount=move || count.get() + 1
                attr:tabindex="0"
            >
                <div role="row" class="header" aria-rowindex="1">
                    {move || sheet.read().columns[columns.get()].iter().map(heading).collect_view()}
                </div>
            </Windowed>
        </div>
    }
}

/// Where each column starts, and where the last ends.
fn edges(sheet: &Sheet) -> Vec<usize> {
    let widths = sheet.columns.iter().enumerate().map(|(index, column)| {
        let values = sheet.rows.iter().map(|row| row[index].as_ref().map_or(4, String::len));
        let longest = values.fold(column.name.len() + column.unit_of_measure.len() + 1, usize::max);
        longest.clamp(4, 42) * CHARACTER + 18
    });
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

fn cell(value: Option<&str>, column: &Column) -> impl IntoView + use<> {
    let title = value.filter(|value| value.len() > 40).map(|value| value[..value.floor_char_boundary(2000)].to_owned());
    view! {
        <div role="cell" class:number=column.field_type.is_numeric() class:null=value.is_none() title=title>
            {excerpt(value.unwrap_or("null")).into_owned()}
        </div>
    }
}
