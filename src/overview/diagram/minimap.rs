//! The whole drawing in small, with the part that is in view. Pressing on it goes there.

use leptos::prelude::*;
use schemawright_core::diagram::Rect;
use schemawright_formats::svg::rectangles;
use web_sys::PointerEvent;

use super::Board;
use super::camera::{Camera, rounded};

const SIZE: [f64; 2] = [168.0, 112.0];

#[component]
pub(super) fn Minimap(board: Board) -> impl IntoView {
    let bounds = Memo::new(move |_| board.drawing.read().bounds());
    let is_needless = move || {
        let visible = board.camera.get().visible();
        bounds.get().grown(-20).corners().into_iter().all(|corner| visible.overlaps(Rect::around([corner])))
    };
    let own = Memo::new(move |_| {
        let mut camera = Camera { size: SIZE, ..Camera::default() };
        camera.fit(bounds.get(), 0.0);
        camera
    });
    let view_box = move || {
        let Rect { x, y, width, height } = own.get().visible();
        format!("{x} {y} {width} {height}")
    };
    let go = move |event: PointerEvent| {
        if event.buttons() == 1 {
            board
                .camera
                .update(|camera| camera.look_at(own.get().point([event.offset_x(), event.offset_y()].map(f64::from))));
        }
    };
    let [width, height] = SIZE.map(rounded);
    view! {
        <div class="minimap" class:needless=is_needless aria-hidden="true" on:pointerdown=go on:pointermove=go>
            <svg width=width height=height viewBox=view_box><path d=move || rectangles(board.drawing.read().boxes.iter().copied()) /></svg>
            <svg width=width height=height viewBox=view_box class="in-view"><path d=move || rectangles([board.camera.get().visible()]) /></svg>
        </div>
    }
}
