//! What depends on the open model.

use icondata_lu::{LuCornerDownRight, LuLink};
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::Editing;
use crate::shell::Page;
use crate::widgets::Icon;
use crate::widgets::menu::{self, Action};

/// It looks through the whole project, and so does not follow each keystroke.
#[component]
pub fn UsedBy(editing: Editing) -> impl IntoView {
    let studio = editing.studio;
    let users = move || studio.store.workspace.read_untracked().users(&editing.id());
    let count = RwSignal::new(users().len());
    let open = move |event: MouseEvent| {
        let action = |(user, how): (Option<_>, String)| {
            let page = user.map_or(Page::List(schemawright_core::model::Kind::Definition), Page::Model);
            Action::new(how, LuCornerDownRight, move || studio.go(page.clone()))
        };
        let mut actions: Vec<_> = users().into_iter().map(action).collect();
        count.set(actions.len());
        actions.extend(actions.is_empty().then(|| Action::new("Nothing depends on it", LuLink, || ()).enabled(false)));
        menu::open(&event, actions);
    };
    view! {
        <button class="quiet used-by" aria-haspopup="menu" on:click=open>
            <Icon icon=LuLink />
            <span class="words">"Used by "</span>
            {count}
        </button>
    }
}
