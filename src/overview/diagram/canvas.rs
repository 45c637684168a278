//! The drawing on the screen, in two layers. The lower holds all that is in view and seldom changes; the upper holds what
//! is lit, dragged or being drawn. Panning only shifts them.

use leptos::prelude::*;
use schemawright_core::diagram::{Drawing, Rect};
use schemawright_formats::svg::{self, Sight};
use wasm_bindgen::prelude::*;

use super::Board;
use super::camera::Camera;
use super::gestures::{Gesture, Hand};

#[component]
pub(super) fn Canvas(board: Board) -> impl IntoView {
    let (element, camera) = (NodeRef::<leptos::html::Div>::new(), board.camera);
    let hand = Hand::new(board, element);
    element.on_load(move |element| measure(&element, board));
    Effect::watch(move || board.filter.get(), move |_, _, _| board.fit(), false);
    let is_empty = Memo::new(move |_| board.drawing.read().boxes.is_empty());
    Effect::watch(move || is_empty.get(), move |_, _, _| board.fit(), false);

    let window = Memo::new(move |_| Some(camera.get()).filter(|it| it.size[0] > 0.0).map(Camera::window));
    let sight = Memo::new(move |_| window.get().map_or(Sight::All, |(_, sight)| sight));
    let lower = Memo::new(move |_| {
        window.get().map_or_default(|(window, sight)| in_view(&board.drawing.read(), window, sight))
    });
    let lit = Memo::new(move |_| hand.hovered.get().or_else(|| board.selection()));
    let upper = move || {
        let drawing = board.drawing.read();
        match hand.gesture.get() {
            Some(Gesture::Move { node, to, .. }) => moving(&drawing, node, to, sight.get()),
            Some(Gesture::Relate { from: [x1, y1], to: [x2, y2], .. }) => {
                format!(r#"<path class="drawn" d="M{x1} {y1}L{x2} {y2}"/>"#)
            }
            _ => lit.get().and_then(|node| lighted(&drawing, node, sight.get())).unwrap_or_default(),
        }
    };
    let shift = move || format!("translate({:.0}px, {:.0}px)", camera.get().offset[0], camera.get().offset[1]);
    let scale = Memo::new(move |_| format!("scale({})", camera.get().scale));
    view! {
        <div
            class="canvas"
            role="application"
            aria-label="Diagram. Arrows pan, or move the chosen model; Enter opens it; plus, minus and 0 zoom."
            tabindex="0"
            node_ref=element
            on:pointerdown=move |event| hand.press(&event)
            on:pointermove=move |event| hand.slide(&event)
            on:pointerup=move |event| hand.release(&event)
            on:pointercancel=move |_| hand.gesture.set(None)
            on:pointerleave=move |_| hand.hovered.set(None)
            on:dblclick=move |_| board.selection().map_or_default(|node| board.open(node))
            on:wheel=move |event| hand.turn(&event)
            on:keydown=move |event| hand.key(&event)
        >
            <svg class="lower" style:transform=shift><g transform=scale inner_html=lower></g></svg>
            <svg class="upper" style:transform=shift aria-hidden="true"><g transform=scale inner_html=upper></g></svg>
        </div>
    }
}

/// Keeps the camera's size that of the canvas, and fits the drawing when there first is one.
fn measure(element: &web_sys::HtmlElement, board: Board) {
    let own = element.clone();
    let on_resize = Closure::<dyn Fn()>::new(move || {
        let size = [own.client_width(), own.client_height()].map(f64::from);
        if board
            .camera
            .try_update(|camera| std::mem::replace(&mut camera.size, size))
            .is_some_and(|before| before[0] == 0.0)
        {
            board.fit();
        }
    });
    let observer = web_sys::ResizeObserver::new(on_resize.into_js_value().unchecked_ref()).unwrap_throw();
    observer.observe(element);
    // It goes with the view's other values.
    StoredValue::new_local(scopeguard::guard(observer, |observer| observer.disconnect()));
}

fn in_view(drawing: &Drawing, window: Rect, sight: Sight) -> String {
    let lines = drawing
        .diagram
        .edges
        .iter()
        .zip(&drawing.lines)
        .filter(|(_, it)| Rect::around(it.iter().copied()).grown(8).overlaps(window));
    let boxes = drawing.diagram.nodes.iter().zip(drawing.boxes.iter().copied()).filter(|(_, at)| at.overlaps(window));
    if sight == Sight::Shapes {
        return svg::shapes(boxes, lines.map(|(edge, corners)| (edge, &corners[..])));
    }
    let lines = lines.map(|(edge, corners)| svg::line(edge, corners, sight));
    lines.chain(boxes.map(|(node, at)| svg::boxed(node, at, sight))).collect()
}

/// A box's outline and lines, and the outlines of its neighbours.
fn lighted(drawing: &Drawing, node: usize, sight: Sight) -> Option<String> {
    let own = drawing.diagram.edges.iter().zip(&drawing.lines).filter(|(edge, _)| edge.touches(node));
    let lines = own.map(|(edge, corners)| {
        svg::line(edge, corners, sight) + &edge.ends.map(|end| outline("neighbour", drawing.boxes[end.node])).concat()
    });
    Some(lines.chain([outline("chosen", *drawing.boxes.get(node)?)]).collect())
}

fn moving(drawing: &Drawing, node: usize, to: Rect, sight: Sight) -> String {
    let (Some(moved), Some(&from)) = (drawing.diagram.nodes.get(node), drawing.boxes.get(node)) else {
        return String::new();
    };
    let lines = drawing.lines_if_moved(node, to).into_iter().map(|(edge, corners)| svg::line(edge, &corners, sight));
    [outline("left", from)]
        .into_iter()
        .chain(lines)
        .chain([svg::boxed(moved, to, sight), outline("chosen", to)])
        .collect()
}

fn outline(class: &str, Rect { x, y, width, height }: Rect) -> String {
    format!(r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="6"/>"#)
}
