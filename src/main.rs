//! The page. It edits and draws; rules live in the core, and run in the worker.

mod browser;
mod definition;
mod editor;
mod entity;
mod exchange;
mod extension;
mod overview;
mod payload;
mod shell;
mod staging;
mod store;
mod table;
mod trial;
mod widgets;

fn main() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(shell::App);
}
