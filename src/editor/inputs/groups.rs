//! Inputs under a heading: a setting that can be switched off, a list of settings, and the lists that several kinds have.

use icondata_lu::{LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::table::{Check, Key};

use super::{expression, labelled_switch, names, text};
use crate::editor::{Part, Root, part};
use crate::widgets::{Icon, IconButton, afresh};

/// A setting that is switched on, and then has inputs of its own.
pub fn optional<T, R: Root>(
    title: &'static str,
    about: &'static str,
    part: Part<Option<T>, R>,
    new: impl Fn() -> T + Send + Sync + 'static,
    inputs: impl Fn(Part<T, R>) -> AnyView + Send + 'static,
) -> AnyView {
    let is_on = part.watch(Option::is_some);
    let toggle = Callback::new(move |is_on: bool| {
        let value = is_on.then(&new);
        part.change(|it| *it = value);
    });
    let inputs = afresh(move || is_on.get().then(|| untrack(|| inputs(part.some()))));
    group(
        title,
        (labelled_switch(title, part.pointer(), is_on, toggle), hint(about)).into_any(),
        view! { <div class="inputs">{inputs}</div> }.into_any(),
    )
}

/// Any number of one setting. `add` labels the button that makes another.
pub fn list<T: Default, R: Root>(
    [title, about, add]: [&'static str; 3],
    part: Part<Vec<T>, R>,
    inputs: impl Fn(Part<T, R>) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let count = part.watch(Vec::len);
    let entry = move |index: usize| {
        view! {
            <li>
                <div class="inputs">{inputs(part.at(index))}</div>
                <IconButton icon=LuTrash2 label="Remove" on:click=move |_| part.change(|list| drop(list.remove(index))) />
            </li>
        }
    };
    let heading = view! {
        <h2>{title}</h2>
        {hint(about)}
        <button data-path=part.pointer() on:click=move |_| part.change(|list| list.push(T::default()))>
            <Icon icon=LuPlus />
            {add}
        </button>
    };
    group(
        title,
        heading.into_any(),
        view! { <ul><For each=move || 0..count.get() key=|&index| index children=entry /></ul> }.into_any(),
    )
}

pub fn group(title: &'static str, heading: AnyView, body: AnyView) -> AnyView {
    view! {
        <div class="group" role="group" aria-label=title>
            <div class="group-heading">{heading}</div>
            {body}
        </div>
    }
    .into_any()
}

pub fn hint(text: &'static str) -> AnyView {
    view! { <p class="hint">{text}</p> }.into_any()
}

pub fn primary_key(about: &'static str, part: Part<Vec<String>>, fields: Memo<Vec<String>>) -> AnyView {
    let heading = view! { <h2>"Primary key"</h2> {hint(about)} };
    let body = view! { <div class="inputs">{names("Primary key fields", part, fields)}</div> };
    group("Primary key", heading.into_any(), body.into_any())
}

pub fn keys(words: [&'static str; 3], part: Part<Vec<Key>>, fields: Memo<Vec<String>>) -> AnyView {
    list(words, part, move |key| {
        (names("Fields", part!(key.fields), fields), text("Name", "optional", part!(key.name))).into_any()
    })
}

pub fn checks(part: Part<Vec<Check>>) -> AnyView {
    list(["Checks", "Conditions in SQL that each row must meet.", "Add check"], part, |check| {
        (expression("Condition", "amount >= 0", part!(check.expression)), text("Name", "optional", part!(check.name)))
            .into_any()
    })
}
