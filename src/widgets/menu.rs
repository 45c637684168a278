//! Pop-up menus.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlDialogElement, HtmlElement, KeyboardEvent};

use super::{Icon, dialog};
use crate::browser::{self, task};

#[derive(Clone)]
pub struct Action {
    pub label: String,
    pub icon: icondata_core::Icon,
    /// A shortcut, or a few words on what the action is about.
    pub hint: String,
    pub is_enabled: bool,
    pub starts_group: bool,
    pub run: Rc<dyn Fn()>,
}

impl Action {
    pub fn new(label: impl Into<String>, icon: icondata_core::Icon, run: impl Fn() + 'static) -> Self {
        Self {
            label: label.into(),
            icon,
            hint: String::new(),
            is_enabled: true,
            starts_group: false,
            run: Rc::new(run),
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub fn in_new_group(self) -> Self {
        Self { starts_group: true, ..self }
    }

    /// The inside of the action's line in a list.
    pub fn line(&self) -> impl IntoView + use<> {
        view! {
            <Icon icon=self.icon />
            <span class="label">{self.label.clone()}</span>
            <span class="hint">{self.hint.clone()}</span>
        }
    }
}

/// Opens a menu by the button that `event` happened on.
pub fn open(event: &Event, actions: Vec<Action>) {
    let Some(anchor) = browser::closest(event, "button") else { return };
    task::spawn(async move {
        let listed = actions.clone();
        let chosen = dialog::overlay(
            "menu",
            "Menu".to_owned(),
            true,
            |menu| place(menu, &anchor),
            move |answer| {
                let items = listed.iter().enumerate().map(|(index, action)| {
                    view! {
                        <button
                            role="menuitem"
                            class:starts-group=action.starts_group
                            disabled=!action.is_enabled
                            on:click=move |_| answer.give(index)
                        >
                            {action.line()}
                        </button>
                    }
                });
                view! {
                    <div role="menu" on:keydown=|event| step_focus(&event)>
                        {items.collect_view()}
                    </div>
                }
                .into_any()
            },
        );
        let index = chosen.await?;
        (actions[index].run)();
        Some(())
    });
}

/// Moves the focus among the buttons of the element that listens, by the up and down arrows.
pub fn step_focus(event: &KeyboardEvent) {
    let step = || {
        let buttons = event.current_target()?.unchecked_into::<Element>().query_selector_all("button:enabled").ok()?;
        let count = buttons.length();
        let focused = document().active_element().map(Into::into);
        let current = (0..count).find(|&index| buttons.get(index) == focused)?;
        let next = match event.key().as_str() {
            "ArrowDown" => current + 1,
            "ArrowUp" => current + count - 1,
            _ => return None,
        };
        event.prevent_default();
        buttons.get(next % count)?.unchecked_into::<HtmlElement>().focus().ok()
    };
    step();
}

/// Beneath the anchor, or as near to that as the window allows.
fn place(menu: &HtmlDialogElement, anchor: &Element) {
    let (anchor, size) = (anchor.get_bounding_client_rect(), menu.get_bounding_client_rect());
    let left = format!("clamp(4px, {}px, 100vw - {}px)", anchor.left(), size.width() + 8.0);
    let top = format!("clamp(4px, {}px, 100vh - {}px)", anchor.bottom() + 4.0, size.height() + 8.0);
    menu.set_attribute("style", &format!("left: {left}; top: {top}")).unwrap_or_default();
}
