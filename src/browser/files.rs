//! Files in and out of the page.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Blob, DragEvent, Event, File, FileList, HtmlAnchorElement, HtmlInputElement, Url};

/// Pasted text as a file, so that there is one way to read data.
pub fn from_text(name: &str, text: &str) -> File {
    File::new_with_str_sequence(&Array::of1(&text.into()), name).unwrap_throw()
}

pub fn from_blob(blob: &Blob) -> File {
    File::new_with_blob_sequence(&Array::of1(blob), "").unwrap_throw()
}

/// The files chosen in an input, which is emptied so that choosing them again counts as a change.
pub fn chosen(event: &Event) -> Vec<File> {
    let input = event_target::<HtmlInputElement>(event);
    let files = listed(input.files());
    input.set_value("");
    files
}

pub fn dropped(event: &DragEvent) -> Vec<File> {
    listed(event.data_transfer().and_then(|transfer| transfer.files()))
}

pub fn is_dragging_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
}

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files.into_iter().flat_map(|files| (0..files.length()).filter_map(move |index| files.get(index))).collect()
}

pub fn stem(file: &File) -> String {
    let name = file.name();
    name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).to_owned()
}

pub fn size_label(bytes: f64) -> String {
    let unit = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")].into_iter().find(|&(size, _)| bytes >= size);
    unit.map_or_else(|| format!("{bytes} bytes"), |(size, unit)| format!("{:.1} {unit}", bytes / size))
}

pub fn download_text(name: &str, text: &str) {
    download(name, &from_text(name, text));
}

pub fn download(name: &str, content: &Blob) {
    // A browser may add ".txt" to the name of a blob that has no type.
    let typed = content.slice_with_f64_and_f64_and_content_type(0.0, content.size(), "application/octet-stream");
    let url = typed.and_then(|typed| Url::create_object_url_with_blob(&typed)).unwrap_throw();
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), Duration::from_mins(1));
}

/// Without the fence that code has in Markdown.
pub fn pasted(text: &str) -> File {
    let fenced = text.trim().strip_prefix("```").and_then(|it| it.strip_suffix("```")?.split_once('\n'));
    from_text("", fenced.map_or(text, |(_, code)| code))
}
