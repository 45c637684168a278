//! Inputs that choose among names, such as those of a table's fields.

use icondata_lu::LuX;
use leptos::prelude::*;

use crate::editor::{Part, Root};
use crate::widgets::{IconButton, afresh};

/// One of `names`, or none.
pub fn name(label: &'static str, part: Part<String, impl Root>, names: Memo<Vec<String>>) -> AnyView {
    name_or(label, "none", part, names)
}

/// `blank` says what it means to choose none.
pub fn name_or(
    label: &'static str,
    blank: &'static str,
    part: Part<String, impl Root>,
    names: Memo<Vec<String>>,
) -> AnyView {
    let choose = Box::new(move |chosen| part.change(|it| *it = chosen));
    captioned(
        label,
        select(label, blank, part.pointer(), part.watch(String::clone).into(), names, part.problem(), choose),
    )
}

/// One of `names`, where choosing it takes more than storing it.
pub fn pick<T>(
    label: &'static str,
    part: Part<T, impl Root>,
    value: Memo<String>,
    names: Memo<Vec<String>>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    captioned(label, select(label, "none", part.pointer(), value.into(), names, part.problem(), Box::new(choose)))
}

fn captioned(label: &'static str, select: AnyView) -> AnyView {
    view! { <div class="labelled"><span>{label}</span> {select}</div> }.into_any()
}

/// Some of `names`, in the order in which they are chosen.
pub fn names(label: &'static str, part: Part<Vec<String>, impl Root>, names: Memo<Vec<String>>) -> AnyView {
    let chosen = part.watch(Vec::clone);
    let chip = move |(index, name): (usize, String)| {
        let label = format!("Remove {name}");
        view! {
            <li>{name} <IconButton icon=LuX label on:click=move |_| part.change(|names| drop(names.remove(index))) /></li>
        }
    };
    let others =
        Memo::new(move |_| names.read().iter().filter(|name| !chosen.read().contains(name)).cloned().collect());
    let add = move |name| part.change(|names| names.push(name));
    view! {
        <div class="labelled wide">
            <span>{label}</span>
            <div class="names">
                <ol>{afresh(move || chosen.get().into_iter().enumerate().map(chip).collect_view())}</ol>
                {adder(label, part, others, add)}
            </div>
        </div>
    }
    .into_any()
}

/// Offers `names` to add to the list `part`.
pub fn adder<T>(
    label: &'static str,
    part: Part<T, impl Root>,
    names: Memo<Vec<String>>,
    add: impl Fn(String) + 'static,
) -> AnyView {
    select(label, "Add…", part.pointer(), Signal::default(), names, part.problem(), Box::new(add))
}

fn select(
    label: &'static str,
    blank: &'static str,
    pointer: String,
    value: Signal<String>,
    names: Memo<Vec<String>>,
    problem: Memo<Option<String>>,
    choose: Box<dyn Fn(String)>,
) -> AnyView {
    let options = move || {
        let (value, names) = (value.get(), names.get());
        let dangling = Some(value.clone()).filter(|value| !value.is_empty() && !names.contains(value));
        let option = |name: String| {
            let text = if name.is_empty() { blank.to_owned() } else { name.clone() };
            view! { <option selected=name == value value=name.clone()>{text}</option> }
        };
        [String::new()]
            .into_iter()
            .chain(dangling)
            .chain(names.into_iter().filter(|name| !name.is_empty()))
            .map(option)
            .collect_view()
    };
    view! {
        <select
            aria-label=label
            data-path=pointer
            title=problem
            aria-invalid=move || problem.read().is_some().to_string()
            on:change=move |event| choose(event_target_value(&event))
        >
            {afresh(options)}
        </select>
    }
    .into_any()
}
