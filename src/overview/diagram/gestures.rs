//! What the pointer, the wheel and the keys do on the canvas.

use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::diagram::{End, Point, Rect};
use schemawright_core::model::Kind;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::{Board, editing};
use crate::browser::task;

/// A press that moves less than this many pixels is a click.
const SLACK: f64 = 4.0;
pub(super) const ZOOM_STEP: f64 = 1.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Pan,
    Move {
        node: usize,
        to: Rect,
    },
    /// From a field of a table.
    Relate {
        field: End,
        from: Point,
        to: Point,
    },
}

#[derive(Clone, Copy)]
struct Press {
    start: [f64; 2],
    last: [f64; 2],
    on: Option<End>,
}

#[derive(Clone, Copy)]
pub(super) struct Hand {
    pub gesture: RwSignal<Option<Gesture>>,
    pub hovered: RwSignal<Option<usize>>,
    press: StoredValue<Option<Press>>,
    board: Board,
    canvas: NodeRef<Div>,
}

impl Hand {
    pub fn new(board: Board, canvas: NodeRef<Div>) -> Self {
        Self {
            gesture: RwSignal::new(None),
            hovered: RwSignal::new(None),
            press: StoredValue::new(None),
            board,
            canvas,
        }
    }

    pub fn press(self, event: &PointerEvent) {
        if event.is_primary() && event.button() < 2 {
            let start = self.place(event);
            self.press.set_value(Some(Press {
                start,
                last: start,
                on: self.under(start).filter(|_| event.button() == 0),
            }));
            self.canvas.get().map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        }
    }

    pub fn slide(self, event: &PointerEvent) {
        let at = self.place(event);
        let Some(press) = self.press.get_value().filter(|_| event.is_primary() && event.buttons() != 0) else {
            let node = self.under(at).map(|it| it.node);
            if node != self.hovered.get() {
                self.hovered.set(node);
            }
            return;
        };
        if self.gesture.get().is_none() && (at[0] - press.start[0]).hypot(at[1] - press.start[1]) < SLACK {
            return;
        }
        self.press.set_value(Some(Press { last: at, ..press }));
        let (camera, drawing) = (self.board.camera.get(), self.board.drawing.get());
        let [from, to] = [press.start, at].map(|it| camera.point(it));
        let gesture = match press.on.filter(|it| it.node < drawing.boxes.len()) {
            Some(field) if field.row.is_some() && drawing.diagram.nodes[field.node].kind == Kind::Table => {
                Gesture::Relate { field, from, to }
            }
            Some(End { node, .. }) => {
                let own = drawing.boxes[node];
                Gesture::Move { node, to: Rect { x: own.x + to[0] - from[0], y: own.y + to[1] - from[1], ..own } }
            }
            None => {
                self.board.camera.update(|camera| camera.pan([at[0] - press.last[0], at[1] - press.last[1]]));
                Gesture::Pan
            }
        };
        if Some(gesture) != self.gesture.get() {
            self.gesture.set(Some(gesture));
        }
    }

    pub fn release(self, event: &PointerEvent) {
        let Some(press) = self.press.write_value().take() else { return };
        let gesture = self.gesture.write().take();
        match (gesture, self.under(self.place(event))) {
            (None, _) => self.board.select(press.on.map(|it| it.node)),
            (Some(Gesture::Move { node, to }), _) if node < self.board.drawing.read().boxes.len() => {
                self.board.put(node, [to.x, to.y], None);
            }
            (Some(Gesture::Relate { field, .. }), Some(target)) if target != field => {
                task::spawn(editing::draw_relation(self.board, field, target));
            }
            _ => {}
        }
    }

    /// Zooms with Ctrl, which is also how browsers report a pinch on a touchpad.
    pub fn turn(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { -1.0 } else { -20.0 };
        let (by, at) = ([event.delta_x() * unit, event.delta_y() * unit], self.place(event));
        let is_zoom = event.ctrl_key() || event.meta_key();
        self.board.camera.update(|camera| {
            if is_zoom { camera.zoom((by[1].clamp(-30.0, 30.0) / 120.0).exp(), at) } else { camera.pan(by) }
        });
    }

    pub fn key(self, event: &KeyboardEvent) {
        let (board, selection) = (self.board, self.board.selection());
        let step = |by: Point| match selection {
            Some(node) => {
                let at = board.drawing.read().boxes[node];
                board.put(node, [at.x + 20 * by[0], at.y + 20 * by[1]], board.selected.get());
            }
            None => board.camera.update(|camera| camera.pan(by.map(|it| f64::from(it) * -80.0))),
        };
        let zoom = |factor| board.camera.update(|camera| camera.zoom(factor, camera.middle()));
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" => step([-1, 0]),
            "ArrowRight" => step([1, 0]),
            "ArrowUp" => step([0, -1]),
            "ArrowDown" => step([0, 1]),
            "+" | "=" => zoom(ZOOM_STEP),
            "-" => zoom(ZOOM_STEP.recip()),
            "0" => board.fit(),
            "Enter" => selection.into_iter().for_each(|node| board.open(node)),
            "Escape" => {
                self.press.set_value(None);
                self.gesture.set(None);
                board.select(None);
            }
            _ => return,
        }
        event.prevent_default();
    }

    fn place(self, event: &MouseEvent) -> [f64; 2] {
        let corner =
            self.canvas.get().map(|it| it.get_bounding_client_rect()).map_or([0.0; 2], |it| [it.left(), it.top()]);
        [f64::from(event.client_x()) - corner[0], f64::from(event.client_y()) - corner[1]]
    }

    /// A row counts only when it can be read.
    fn under(self, on_canvas: [f64; 2]) -> Option<End> {
        let camera = self.board.camera.get();
        let found = self.board.drawing.read().at(camera.point(on_canvas))?;
        Some(End { row: found.row.filter(|_| camera.window().1 == schemawright_formats::svg::Sight::All), ..found })
    }
}
