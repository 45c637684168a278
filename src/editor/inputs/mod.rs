//! The inputs that forms are made of, each bound to a [`Part`]. Their `data-path` is how a problem finds them.

mod groups;
mod names;
mod reveal;

use std::str::FromStr;

use leptos::prelude::*;
use schemawright_core::literal::Literal;
use schemawright_core::table::{Field, FieldType};

pub use self::groups::{checks, group, hint, keys, list, optional, primary_key};
pub use self::names::{adder, name, name_or, names, pick};
pub use self::reveal::{focus, reveal_in};
use super::{Part, Root, part};
use crate::widgets::{Checkbox, Choice, Labelled, TextArea, TextInput};

pub fn text(label: &'static str, hint: &'static str, part: Part<String, impl Root>) -> AnyView {
    spelt(label, hint, part, String::clone, |text| Ok(text.to_owned()))
}

pub fn number<T: FromStr + ToString>(
    label: &'static str,
    hint: &'static str,
    part: Part<Option<T>, impl Root>,
) -> AnyView {
    let read = |text: &str| {
        Some(text.trim())
            .filter(|text| !text.is_empty())
            .map(str::parse)
            .transpose()
            .map_err(|_| "Type a whole number.")
    };
    spelt(label, hint, part, |number| number.as_ref().map_or_default(T::to_string), read)
}

/// Any value that is typed as text. What the model cannot hold is a problem of the input's own.
pub fn spelt<T>(
    label: &'static str,
    hint: &'static str,
    part: Part<T, impl Root>,
    spell: fn(&T) -> String,
    read: impl Fn(&str) -> Result<T, &'static str> + Send + Sync + 'static,
) -> AnyView {
    let unreadable = RwSignal::new(None);
    let on_input =
        Callback::new(move |text: String| unreadable.set(read(&text).map(|value| part.type_in(value)).err()));
    let checked = part.problem();
    let problem = Signal::derive(move || unreadable.get().map(str::to_owned).or(checked.get()));
    text_input(label, hint, part.pointer(), part.watch(spell), problem, on_input)
}

/// Text, with a searchable list of what it is likely to be.
pub fn suggested(
    label: &'static str,
    hint: &'static str,
    part: Part<String, impl Root>,
    names: Memo<Vec<String>>,
) -> AnyView {
    let (list, on_input) = (format!("list{}", part.pointer()), move |text| part.type_in(text));
    view! {
        <Labelled label>
            <TextInput value=part.watch(String::clone) problem=part.problem() on_input attr:data-path=part.pointer() attr:placeholder=hint attr:list=format!("list{}", part.pointer()) />
        </Labelled>
        <datalist id=list>{move || names.get().into_iter().map(|name| view! { <option value=name></option> }).collect_view()}</datalist>
    }
    .into_any()
}

/// A list that is typed one value a line.
pub fn literals(
    label: &'static str,
    part: Part<Vec<Literal>, impl Root>,
    read: impl Fn(&str) -> Option<Literal> + Send + Sync + 'static,
) -> AnyView {
    let value = part.watch(|values| values.iter().map(Literal::in_field).collect::<Vec<_>>().join("\n"));
    let on_input = move |text: String| part.type_in(text.lines().filter_map(|line| untrack(|| read(line))).collect());
    view! {
        <Labelled label>
            <TextArea value problem=part.problem() on_input attr:data-path=part.pointer() attr:placeholder="one a line" />
        </Labelled>
    }
    .into_any()
}

pub fn field_type(field: Part<Field>) -> AnyView {
    let types = Memo::new(|_| FieldType::EXAMPLES.iter().map(|&example| example.to_owned()).collect());
    let retype =
        move |name: String| name.parse().into_iter().for_each(|chosen| field.change(|field| field.retype(chosen)));
    pick(
        "Field type",
        part!(field.native_type as "nativeType"),
        field.watch(|field| field.field_type.to_string()),
        types,
        retype,
    )
}

pub fn allowed_values(field: Part<Field>) -> AnyView {
    literals("Allowed values", part!(field.allowed_values as "allowedValues"), move |line| {
        field.with(|it| it.field_type.typed(line))?
    })
}

/// A value that may be left out.
pub fn literal(
    label: &'static str,
    part: Part<Option<Literal>>,
    field_type: impl Fn() -> FieldType + Send + Sync + 'static,
) -> AnyView {
    spelt(
        label,
        "",
        part,
        |value| value.as_ref().map_or_default(Literal::in_field),
        move |text| Ok(untrack(&field_type).typed(text)),
    )
}

/// Texts that are typed with commas between them, and may have spaces.
pub fn phrases(label: &'static str, hint: &'static str, part: Part<Vec<String>>) -> AnyView {
    let read = |text: &str| Ok(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect());
    spelt(label, hint, part, |phrases| phrases.join(", "), read)
}

/// Names that are typed with commas or spaces between them.
pub fn words(label: &'static str, hint: &'static str, part: Part<Vec<String>, impl Root>) -> AnyView {
    let read =
        |text: &str| Ok(text.split([',', ';', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect());
    spelt(label, hint, part, |words| words.join(", "), read)
}

/// An input for SQL, with its problem in view beneath it.
pub fn expression(label: &'static str, hint: &'static str, part: Part<String>) -> AnyView {
    with_problem(text(label, hint, part), part)
}

pub fn with_problem(input: AnyView, part: Part<String>) -> AnyView {
    view! { <div class="expression">{input} <p class="field-problem">{part.problem()}</p></div> }.into_any()
}

fn text_input(
    label: &'static str,
    hint: &'static str,
    pointer: String,
    value: Memo<String>,
    problem: Signal<Option<String>>,
    on_input: Callback<String>,
) -> AnyView {
    view! {
        <Labelled label>
            <TextInput value problem on_input attr:data-path=pointer attr:placeholder=hint />
        </Labelled>
    }
    .into_any()
}

pub fn switch(label: &'static str, part: Part<bool, impl Root>) -> AnyView {
    labelled_switch(
        label,
        part.pointer(),
        part.watch(|&is_on| is_on),
        Callback::new(move |is_on| part.change(|it| *it = is_on)),
    )
}

pub fn labelled_switch(
    label: &'static str,
    pointer: String,
    checked: Memo<bool>,
    on_change: Callback<bool>,
) -> AnyView {
    view! {
        <label class="switch">
            <Checkbox checked on_change attr:data-path=pointer />
            {label}
        </label>
    }
    .into_any()
}

pub fn choice<T, N: Into<String>>(
    label: &'static str,
    part: Part<T, impl Root>,
    options: &[T],
    name: fn(T) -> N,
) -> AnyView
where
    T: Copy + Default + PartialEq + Send + Sync,
{
    let options = options.iter().map(|&option| (option, name(option).into())).collect();
    let on_change = move |chosen| part.change(|it| *it = chosen);
    view! {
        <Labelled label>
            <Choice options value=part.watch(|&it| it) on_change attr:aria-label=label attr:data-path=part.pointer() />
        </Labelled>
    }
    .into_any()
}
