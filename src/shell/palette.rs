//! The palette: every command, with its shortcut, and every model, by typing a few letters.

use leptos::prelude::*;
use strum::VariantArray;
use web_sys::KeyboardEvent;

use super::commands::Command;
use super::{Page, Studio};
use crate::widgets::TextInput;
use crate::widgets::dialog::{self, Answer};
use crate::widgets::menu::Action;

const SHOWN: usize = 60;

pub async fn open(studio: Studio) -> Option<()> {
    let commands =
        Command::VARIANTS.iter().filter(|&&command| command != Command::Palette).map(|command| command.action(studio));
    let models = studio.store.workspace.read_untracked().entries().into_iter().map(|entry| {
        let go = move || studio.go(Page::Model(entry.id.clone()));
        Action::new(&entry.identity.name, super::navigation::icon(&entry.identity), go)
            .hint(entry.identity.namespace.to_string())
    });
    let actions = commands.filter(|action| action.is_enabled).chain(models).collect();
    let content = move |answer| view! { <Palette actions answer /> }.into_any();
    let action = dialog::overlay("palette", "Commands and shortcuts".to_owned(), true, |_| (), content).await?;
    (action.run)();
    Some(())
}

#[component]
fn Palette(actions: Vec<Action>, answer: Answer<Action>) -> impl IntoView {
    let actions = StoredValue::new_local(actions);
    let (query, active) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = move || -> Vec<Action> {
        let query = query.read().to_lowercase();
        let matches = |action: &&Action| {
            let text = format!("{} {}", action.label, action.hint).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        };
        actions.read_value().iter().filter(matches).take(SHOWN).cloned().collect()
    };
    let on_key = move |event: KeyboardEvent| {
        let count = found().len().max(1);
        match event.key().as_str() {
            "ArrowDown" => active.set((active.get() + 1) % count),
            "ArrowUp" => active.set((active.get() + count - 1) % count),
            "Enter" => found().into_iter().nth(active.get()).into_iter().for_each(|action| answer.give(action)),
            _ => return,
        }
        event.prevent_default();
        document()
            .get_element_by_id(&option_id(active.get()))
            .inspect(|option| option.scroll_into_view_with_bool(false));
    };
    let option = move |(index, action): (usize, Action)| {
        let line = action.line();
        view! {
            <li
                role="option"
                id=option_id(index)
                aria-selected=move || (active.get() == index).to_string()
                on:click=move |_| answer.give(action.clone())
            >
                {line}
            </li>
        }
    };
    let search = move |text| {
        query.set(text);
        active.set(0);
    };
    view! {
        <TextInput
            value=query
            on_input=search
            on:keydown=on_key
            attr:role="combobox"
            attr:aria-label="Find a command or a model"
            attr:placeholder="Find a command or a model"
            attr:aria-expanded="true"
            attr:aria-controls="palette-options"
            attr:aria-activedescendant=move || option_id(active.get())
        />
        <ul role="listbox" id="palette-options" aria-label="Matches">
            {move || found().into_iter().enumerate().map(option).collect_view()}
        </ul>
    }
}

fn option_id(index: usize) -> String {
    format!("palette-option-{index}")
}
