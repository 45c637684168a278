//! The dialog that offers the types of item.

use leptos::prelude::*;
use schemawright_core::payload::ItemType;
use strum::VariantArray;

use super::TypeIcon;
use crate::widgets::{dialog, menu};

pub async fn choose() -> Option<ItemType> {
    dialog::show("dialog type-picker", "Add new item", |answer| {
        let offer = |&r#type: &ItemType| {
            let about = format!("about-{}", r#type.name());
            view! {
                <div class="offer">
                    <button aria-describedby=about.clone() on:click=move |_| answer.give(r#type)>
                        <TypeIcon of=r#type />
                        <strong>{r#type.label()}</strong>
                    </button>
                    <p id=about.clone()>{r#type.explanation()} " " <code>{r#type.example()}</code></p>
                </div>
            }
        };
        view! {
            <div class="dialog-body" on:keydown=|event| menu::step_focus(&event)>
                {ItemType::VARIANTS.iter().map(offer).collect_view()}
            </div>
            <div class="dialog-buttons">
                <button on:click=move |_| answer.cancel()>"Cancel"</button>
            </div>
        }
        .into_any()
    })
    .await
}
