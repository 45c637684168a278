//! Small settings that may be lost without harm. A browser that refuses to keep them is not an error.

use gloo_storage::{LocalStorage, SessionStorage, Storage};
use leptos::prelude::{document, window};
use schemawright_workspace::Tab;

const THEME: &str = "schemawright.theme";
const PROJECT: &str = "schemawright.project";
const BACKUP: &str = "schemawright.backup";
const TAB: &str = "schemawright.tab";

/// gloo-storage panics where the user has blocked storage.
fn is_available() -> bool {
    window().local_storage().is_ok_and(|storage| storage.is_some())
}

fn get(key: &str) -> Option<String> {
    is_available().then(|| LocalStorage::get(key).ok())?
}

fn set(key: &str, value: &str) {
    is_available().then(|| LocalStorage::set(key, value));
}

pub fn last_project() -> Option<String> {
    get(PROJECT)
}

pub fn set_last_project(id: &str) {
    set(PROJECT, id);
}

pub fn last_backup() -> Option<f64> {
    get(BACKUP).map(|time| js_sys::parse_float(&time))
}

pub fn set_last_backup(time: f64) {
    js_sys::Number::from(time).to_string_with_radix(10).inspect(|time| set(BACKUP, &String::from(time))).ok();
}

pub fn restore_theme() {
    get(THEME).inspect(|theme| set_theme(theme));
}

/// `theme` is "light", "dark" or "system".
pub fn set_theme(theme: &str) {
    set(THEME, theme);
    document().document_element().map(|root| root.set_attribute("data-theme", theme));
}

/// A new id for this load of the page, with those of the tab's latest earlier loads.
pub fn new_tab() -> Tab {
    let earlier: Vec<String> = is_available().then(|| SessionStorage::get(TAB).ok()).flatten().unwrap_or_default();
    let id = super::unique_id();
    is_available().then(|| SessionStorage::set(TAB, [&id].into_iter().chain(&earlier).take(50).collect::<Vec<_>>()));
    Tab { id, earlier }
}
