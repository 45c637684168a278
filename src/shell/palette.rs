//! The palette: every command, with its shortcut, and every model and field, by typing a few letters.

use leptos::prelude::*;
use schemawright_core::model::Model;
use strum::VariantArray;
use web_sys::KeyboardEvent;

use super::commands::Command;
use super::{Handover, Page, Studio};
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
    let content = move |answer| view! { <Palette studio actions answer /> }.into_any();
    let action = dialog::overlay("palette", "Commands and shortcuts".to_owned(), true, |_| (), content).await?;
    (action.run)();
    Some(())
}

#[component]
fn Palette(studio: Studio, actions: Vec<Action>, answer: Answer<Action>) -> impl IntoView {
    let actions = StoredValue::new_local(actions);
    let (query, active) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = move || -> Vec<Action> {
        let query = query.read().to_lowercase();
        let matches = |label: &str, hint: &str| {
            let text = format!("{label} {hint}").to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<_> =
            actions.read_value().iter().filter(|it| matches(&it.label, &it.hint)).take(SHOWN).cloned().collect();
        let is_exact = |name: &str| name.eq_ignore_ascii_case(query.trim());
        found.extend(fields(studio, SHOWN - found.len(), |name, _| is_exact(name)));
        found.extend(fields(studio, SHOWN - found.len(), |name, model| {
            !is_exact(name)
                && query.split_whitespace().any(|word| name.to_lowercase().contains(word))
                && matches(name, model)
        }));
        found.sort_by_key(|it| !is_exact(&it.label));
        found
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
            attr:aria-label="Find a command, a model or a field"
            attr:placeholder="Find a command, a model or a field"
            attr:aria-expanded="true"
            attr:aria-controls="palette-options"
            attr:aria-activedescendant=move || option_id(active.get())
        />
        <ul role="listbox" id="palette-options" aria-label="Matches">
            {move || found().into_iter().enumerate().map(option).collect_view()}
        </ul>
    }
}

/// The first of those that match, by their names and their models'. There are too many to make an action of each.
fn fields(studio: Studio, most: usize, matches: impl Fn(&str, &str) -> bool) -> Vec<Action> {
    let (models, matches) = (studio.store.workspace.read_untracked().readable(), &matches);
    let of_models = models.iter().flat_map(|(id, version)| {
        let model = version.identity.label();
        version.model.iter().flat_map(Model::fields).filter_map(move |(name, path)| {
            matches(name, &model).then(|| {
                let id = id.clone();
                let go = move || {
                    studio.go_with(
                        Page::Model(id.clone()),
                        Handover { reveal: Some(path.clone()), ..Handover::default() },
                    );
                };
                Action::new(name, icondata_lu::LuTextCursorInput, go).hint(format!("in {model}"))
            })
        })
    });
    of_models.take(most).collect()
}

fn option_id(index: usize) -> String {
    format!("palette-option-{index}")
}
