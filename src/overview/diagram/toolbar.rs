//! The controls around the canvas. With them, all that the pointer does can be done by keyboard.

use std::collections::BTreeSet;

use icondata_lu::{LuDownload, LuFileCode, LuImage, LuLayoutGrid, LuMaximize, LuPlus, LuZoomIn, LuZoomOut};
use leptos::prelude::*;
use schemawright_core::diagram::{Detail, Positions};
use schemawright_core::model::Kind;

use super::gestures::ZOOM_STEP;
use super::{Board, editing, export};
use crate::browser::task;
use crate::widgets::menu::{self, Action};
use crate::widgets::{Checkbox, Choice, Icon, IconButton, afresh};

#[component]
pub(super) fn Toolbar(board: Board) -> impl IntoView {
    let filter = board.filter;
    let details = [(Detail::Fields, "All fields"), (Detail::Keys, "Keys only"), (Detail::Names, "Names only")]
        .map(|(it, label)| (it, label.to_owned()));
    let present = Memo::new(move |_| {
        board
            .whole
            .read()
            .0
            .nodes
            .iter()
            .map(|it| (it.kind, it.schema.clone()))
            .unzip::<_, _, BTreeSet<_>, BTreeSet<_>>()
    });
    let filters = move || {
        let (kinds, schemas) = present.get();
        let kinds = [(None, "All kinds".to_owned())]
            .into_iter()
            .chain(kinds.into_iter().map(|it| (Some(it), it.title().to_owned())));
        let schemas = StoredValue::new(Vec::from_iter(schemas));
        let named = schemas
            .get_value()
            .into_iter()
            .enumerate()
            .map(|(index, it)| (Some(index), if it.is_empty() { "No schema".to_owned() } else { it }));
        let options: Vec<_> = [(None, "All schemas".to_owned())].into_iter().chain(named).collect();
        let schema = Signal::derive(move || {
            schemas.read_value().iter().position(|it| Some(it) == filter.read().schema.as_ref())
        });
        let choose =
            move |index: Option<usize>| filter.write().schema = index.map(|it| schemas.read_value()[it].clone());
        view! {
            <Choice options=kinds.collect() value=Signal::derive(move || filter.read().kind) on_change=move |kind| filter.write().kind = kind attr:aria-label="Kind" />
            {(options.len() > 2 || filter.read_untracked().schema.is_some()).then(|| view! { <Choice options value=schema on_change=choose attr:aria-label="Schema" /> })}
        }
    };
    let exports = move || {
        let png = Action::new("PNG", LuImage, move || task::spawn(export::png(board)));
        vec![
            Action::new("SVG", LuImage, move || export::svg(board)),
            png,
            Action::new("Mermaid", LuFileCode, move || export::mermaid(board)),
        ]
    };
    view! {
        <div class="pane-heading">
            <h1>"Diagram"</h1>
            <Choice options=details.into() value=Signal::derive(move || filter.read().detail) on_change=move |detail| filter.write().detail = detail attr:aria-label="Detail" />
            {afresh(filters)}
            <Show when=move || present.read().0.contains(&Kind::Staging)>
                <label class="switch">
                    <Checkbox checked=board.has_warehouses on_change=move |is_on| { board.has_warehouses.set(is_on); board.fit(); } />
                    "Warehouse"
                </label>
            </Show>
            <span class="spacer"></span>
            <button title="Forget the dragged positions" on:click=move |_| { board.keep(Positions::default(), None); board.fit(); }>
                <Icon icon=LuLayoutGrid />
                "Arrange"
            </button>
            <button aria-haspopup="menu" disabled=board.is_arranging on:click=move |event| menu::open(&event, exports())>
                <Icon icon=LuDownload />
                "Export"
            </button>
            <button class="primary" disabled=board.is_arranging on:click=move |_| task::spawn(editing::new_table(board))>
                <Icon icon=LuPlus />
                "Add table"
            </button>
        </div>
    }
}

/// The zoom, and the chosen model with what can be done with it.
#[component]
pub(super) fn Controls(board: Board) -> impl IntoView {
    let zoom = move |factor| board.camera.update(|camera| camera.zoom(factor, camera.middle()));
    let selection = Memo::new(move |_| board.selection());
    let labels = Memo::new(move |_| {
        let label = |(index, it): (usize, &schemawright_core::diagram::Node)| {
            (format!("{} {}", it.title, it.tag).trim().to_owned(), index)
        };
        board.drawing.read().diagram.nodes.iter().enumerate().map(label).collect::<BTreeSet<_>>()
    });
    let options = move || {
        labels.get().into_iter().map(|(label, index)| view! { <option value=index>{label}</option> }).collect_view()
    };
    let go = move |event| {
        let node = event_target_value(&event).parse::<usize>().ok();
        board.select(node);
        if let Some(at) = node.map(|node| board.drawing.read().boxes[node]) {
            let mut camera = board.camera.write();
            camera.scale = camera.scale.max(0.8);
            camera.look_at([at.x + at.width / 2, at.y + at.height.min(400) / 2]);
        }
    };
    let is_focused = move || board.filter.read().focus.is_some();
    let focus = move |key| {
        board.passing.set(Positions::default());
        board.filter.write().focus = key;
    };
    let actions = move || {
        let node = selection.get()?;
        let is_table = board.drawing.read_untracked().diagram.nodes[node].kind == Kind::Table;
        Some(view! {
            <button on:click=move |_| board.open(node)>"Open"</button>
            <button title="Show it with its neighbours alone" on:click=move |_| focus(board.selected.get())>"Focus"</button>
            {is_table.then(|| view! { <button on:click=move |_| task::spawn(editing::ask_relation(board, node))>"Add relation"</button> })}
        })
    };
    view! {
        <div class="board-controls">
            <IconButton icon=LuZoomOut label="Zoom out" on:click=move |_| zoom(ZOOM_STEP.recip()) />
            <IconButton icon=LuZoomIn label="Zoom in" on:click=move |_| zoom(ZOOM_STEP) />
            <IconButton icon=LuMaximize label="Fit" on:click=move |_| board.fit() />
            <select aria-label="Go to a model" on:change=go prop:value=move || { labels.track(); selection.get().map_or_default(|it| it.to_string()) }>
                <option value="">"Go to a model…"</option>
                {options}
            </select>
            {afresh(actions)}
            {move || is_focused().then(|| view! { <button on:click=move |_| focus(None)>"Show all"</button> })}
        </div>
    }
}
