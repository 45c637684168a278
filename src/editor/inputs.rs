//! The inputs that forms are made of, each bound to a [`Part`]. Their `data-path` is how a problem finds them.

use icondata_lu::{LuPlus, LuTrash2, LuX};
use leptos::prelude::*;
use schemawright_core::literal::Literal;
use schemawright_core::path::Path;
use schemawright_core::table::{Field, FieldType};
use web_sys::Element;

use super::{Editing, Part, Root, part};
use crate::browser::{self, task};
use crate::widgets::{Checkbox, Choice, Icon, IconButton, Labelled, TextArea, TextInput, afresh};

/// Focuses the input for `pointer` in `form` or, if it has none, for the nearest part around that.
pub fn focus(form: &Element, pointer: &str) -> bool {
    let mut around = std::iter::successors(Some(pointer), |inner| inner.rsplit_once('/').map(|(outer, _)| outer));
    around.any(|path| browser::focus(form, &format!("[data-path='{path}']")))
}

/// Shows what `editing` asks to have shown: `open` brings its inputs up, and says whether it has taken the focus itself.
pub fn reveal_in(form: NodeRef<leptos::html::Div>, editing: Editing, open: impl Fn(&Path) -> bool + 'static) {
    Effect::new(move || {
        let (Some(target), Some(form)) = (editing.reveal.get(), form.get()) else { return };
        editing.reveal.set(None);
        if !untrack(|| open(&target.path)) {
            task::spawn(async move {
                task::settle().await;
                focus(&form, &target.path.to_string()).then_some(())
            });
        }
    });
}

pub fn text(label: &'static str, hint: &'static str, part: Part<String, impl Root>) -> AnyView {
    spelt(label, hint, part, String::clone, |text| Ok(text.to_owned()))
}

pub fn number(label: &'static str, hint: &'static str, part: Part<Option<i64>, impl Root>) -> AnyView {
    let read = |text: &str| {
        Some(text.trim())
            .filter(|text| !text.is_empty())
            .map(str::parse)
            .transpose()
            .map_err(|_| "Type a whole number.")
    };
    spelt(label, hint, part, |number| number.map(|number| number.to_string()).unwrap_or_default(), read)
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
    part: Part<Vec<Literal>>,
    field_type: impl Fn() -> FieldType + Send + Sync + 'static,
) -> AnyView {
    let value = part.watch(|values| values.iter().map(Literal::in_field).collect::<Vec<_>>().join("\n"));
    let on_input =
        move |text: String| part.type_in(text.lines().filter_map(|line| untrack(&field_type).typed(line)).collect());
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
    literals("Allowed values", part!(field.allowed_values as "allowedValues"), move || {
        field.with(|it| it.field_type).unwrap_or_default()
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
        |value| value.as_ref().map(Literal::in_field).unwrap_or_default(),
        move |text| Ok(untrack(&field_type).typed(text)),
    )
}

/// Names that are typed with commas between them.
pub fn words(label: &'static str, hint: &'static str, part: Part<Vec<String>, impl Root>) -> AnyView {
    let read =
        |text: &str| Ok(text.split([',', ';', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect());
    spelt(label, hint, part, |words| words.join(", "), read)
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

pub fn choice<T>(label: &'static str, part: Part<T, impl Root>, options: &[T], name: fn(T) -> &'static str) -> AnyView
where
    T: Copy + Default + PartialEq + Send + Sync,
{
    let options = options.iter().map(|&option| (option, name(option).to_owned())).collect();
    let on_change = move |chosen| part.change(|it| *it = chosen);
    view! {
        <Labelled label>
            <Choice options value=part.watch(|&it| it) on_change attr:aria-label=label attr:data-path=part.pointer() />
        </Labelled>
    }
    .into_any()
}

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
