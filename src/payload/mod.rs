//! The editor of payload schemas: the item tree, and the panels that run it.

mod add_item;
mod drag;
mod folder_page;
mod form;
mod fx;
mod item_actions;
mod item_row;
mod settings;
mod side;
mod tree;

use icondata_lu as lu;
use leptos::prelude::*;
use schemawright_core::payload::{Family, ItemType};

use self::folder_page::FolderPage;
use self::form::Form;
use self::side::Side;
use crate::editor::kinds::Views;
use crate::shell::{self, Page};
use crate::widgets::Icon;

pub fn views() -> Views {
    Views {
        form: |editing| view! { <Form editing /> }.into_any(),
        side: |editing, files| view! { <Side editing files /> }.into_any(),
        list: |page| {
            if let Page::Folder(folder) = page { view! { <FolderPage folder /> }.into_any() } else { ().into_any() }
        },
        import: |studio, files| Box::pin(shell::offer_inference(studio, files)),
    }
}

/// The icon of a type, in the colour of its family.
#[component]
fn TypeIcon(#[prop(into)] of: Signal<ItemType>) -> impl IntoView {
    let icon = Signal::derive(move || match (of.get(), of.get().family()) {
        (ItemType::List, _) => lu::LuList,
        (ItemType::Tuple, _) => lu::LuBrackets,
        (ItemType::Map, _) => lu::LuKeySquare,
        (ItemType::Choice, _) => lu::LuSplit,
        (_, Family::Container) => lu::LuBraces,
        (_, Family::Time) => lu::LuClock,
        (_, Family::Text) => lu::LuType,
        (_, Family::Boolean) => lu::LuToggleLeft,
        (_, Family::Number) => lu::LuHash,
        (_, Family::Ignore) => lu::LuEyeOff,
    });
    let family = move || <&str>::from(of.get().family());
    view! {
        <span class="type-icon" data-family=family>
            <Icon icon />
        </span>
    }
}
