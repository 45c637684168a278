//! The drawing, as it is filtered, in a file.

use leptos::prelude::*;
use schemawright_core::diagram::Drawing;
use schemawright_formats::{mermaid, svg};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

use super::Board;
use super::camera::rounded;
use crate::browser::files::{download, download_text};
use crate::widgets::toast;

/// What browsers allow of a canvas: a side, and an area.
const MOST_PIXELS: [f64; 2] = [16_000.0, 64e6];

pub(super) fn svg(board: Board) {
    download_text(&name(board, "svg"), &svg::document(&board.drawing.read_untracked()));
}

pub(super) fn mermaid(board: Board) {
    download_text(&name(board, "mmd"), &mermaid::write(&board.drawing.read_untracked().diagram));
}

pub(super) async fn png(board: Board) -> Option<()> {
    let name = name(board, "png");
    let painted = paint(&board.drawing.get_untracked()).await;
    painted
        .map(|blob| download(&name, &blob))
        .map_err(|_| toast("The browser could not make the picture. Export SVG instead."))
        .ok()
}

fn name(board: Board, extension: &str) -> String {
    format!("{}.{extension}", board.studio.store.workspace.read_untracked().name())
}

/// At twice its size, or as large as fits.
async fn paint(drawing: &Drawing) -> Result<Blob, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&format!("data:image/svg+xml,{}", js_sys::encode_uri_component(&svg::document(drawing))));
    JsFuture::from(image.decode()).await?;
    let [width, height] = [drawing.bounds().width, drawing.bounds().height].map(f64::from);
    let scale = (MOST_PIXELS[0] / width.max(height)).min((MOST_PIXELS[1] / width / height).sqrt()).min(2.0);
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(rounded(width * scale).unsigned_abs());
    canvas.set_height(rounded(height * scale).unsigned_abs());
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width * scale, height * scale)?;
    JsFuture::from(js_sys::Promise::new(&mut |resolve, _| canvas.to_blob(&resolve).unwrap_or_default()))
        .await?
        .dyn_into()
}
