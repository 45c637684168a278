//! The form that a definition's chat form controls describe. Filling it in makes a message.

use std::collections::BTreeMap;

use icondata_lu::{LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::definition::{Control, FormField, FormGroup, FormLine};
use web_sys::{Element, Event, SubmitEvent};

use super::watch;
use crate::browser;
use crate::editor::Editing;
use crate::trial::Data;
use crate::widgets::{Checkbox, Icon, IconButton, afresh, toast};

type ByField = BTreeMap<String, String>;

#[component]
pub fn ChatForm(
    editing: Editing,
    data: Data,
    entered: RwSignal<ByField>,
    lines: RwSignal<Vec<FormLine>>,
    #[prop(into)] on_publish: Callback<String>,
) -> impl IntoView {
    let form = watch(editing, move |definition, library| definition.form(library, &lines.read()));
    let lists = watch(editing, |definition, library| {
        super::owned(definition.form_lists(library).into_iter().map(|(list, _)| list))
    });
    let was_submitted = RwSignal::new(false);
    let outcome = Memo::new(move |_| was_submitted.get().then(|| FormGroup::message(&form.read(), &entered.read())));
    let problems = Memo::new(move |_| outcome.get().and_then(Result::err).unwrap_or_default());
    let message = Memo::new(move |_| outcome.get().and_then(Result::ok));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        was_submitted.set(true);
        browser::task::spawn(async move {
            browser::task::settle().await;
            browser::focus(&event_target(&event), "[aria-invalid=true]").then_some(())
        });
    };
    let group = move |FormGroup { name, line, fields }| {
        let remove = line.map(|line| {
            view! { <IconButton icon=LuTrash2 label=format!("Remove {name}") attr:r#type="button" on:click=move |_| lines.write().retain(|it| *it != line) /> }
        });
        let legend = (!name.is_empty()).then(|| view! { <legend>{name}</legend> });
        view! { <fieldset>{legend} {fields.into_iter().map(|it| field(it, entered, problems)).collect_view()} {remove}</fieldset> }
    };
    let adder = move |list: String| {
        let label = format!("Add to {list}");
        let add = move |_| {
            let number = lines.read().last().map_or(0, |last| last.number + 1);
            entered.write().retain(|entry, _| !entry.starts_with(&format!("{list}/{number}/")));
            lines.write().push(FormLine { list: list.clone(), number });
        };
        view! { <button type="button" on:click=add><Icon icon=LuPlus /> {label}</button> }
    };
    let keep = move |_| {
        let line: String = message.get().unwrap_or_default().lines().map(str::trim).collect();
        if data.append(&line) {
            toast("Added to the samples. Once they are saved, foreign keys find it by its Id.");
        }
    };
    view! {
        <Show
            when=move || !form.read().is_empty() || !lists.read().is_empty()
            fallback=|| view! { <p class="empty-state">"Give a property a Chat Form Control, and its form appears here."</p> }
        >
            <form class="chat-form" aria-label="Chat form" novalidate data-own-undo on:submit=submit>
                {afresh(move || form.get().into_iter().map(group).collect_view())}
                {afresh(move || lists.get().into_iter().map(adder).collect_view())}
                <button class="primary">"Make the message"</button>
                <Show when=move || message.read().is_some()>
                    <pre class="code" tabindex="0">{message}</pre>
                    <div class="switches">
                        <button type="button" on:click=move |_| on_publish.run(message.get().unwrap_or_default())>"Publish it"</button>
                        <button type="button" on:click=keep>"Add to the samples"</button>
                    </div>
                </Show>
            </form>
        </Show>
    }
}

fn field(field: FormField, entered: RwSignal<ByField>, problems: Memo<ByField>) -> impl IntoView {
    let (name, initial) = (StoredValue::new(field.entry.clone()), field.initial());
    let value = Memo::new(move |_| entered.read().get(&*name.read_value()).unwrap_or(&initial).clone());
    let problem = Memo::new(move |_| problems.read().get(&*name.read_value()).cloned());
    let set = move |text: String| drop(entered.write().insert(name.get_value(), text));
    // A date that is half typed has no value, and gives no input event.
    let on_input = move |event: Event| {
        let is_unfinished = event_target::<Element>(&event).matches(":invalid").unwrap_or(false);
        set(if is_unfinished { "unfinished".to_owned() } else { event_target_value(&event) });
    };
    // The browser's own number input would take the digits through floating point, and its times have no zone.
    let (r#type, mode, unit) = match field.control.control {
        Control::Number => ("text", Some("decimal"), ""),
        Control::Date => ("date", None, ""),
        Control::Datetime => ("datetime-local", None, " (UTC)"),
        _ => ("text", None, ""),
    };
    let control = match field.control.control {
        Control::Checkbox => view! { <Checkbox checked=Signal::derive(move || value.get() == "true") on_change=move |is_on: bool| set(is_on.to_string()) /> }.into_any(),
        Control::Textarea => view! { <textarea prop:value=value on:input=on_input></textarea> }.into_any(),
        Control::Select => {
            let option = move |option: String| view! { <option prop:selected=value.get_untracked() == option value=option.clone()>{option.clone()}</option> };
            let options = [String::new()].into_iter().chain(field.control.options.iter().map(|it| it.as_str().to_owned()));
            view! { <select on:change=on_input>{options.map(option).collect_view()}</select> }.into_any()
        }
        _ => {
            let first = value.get_untracked();
            let first = if unit.is_empty() { first } else { first.trim_end_matches('Z').to_owned() };
            view! { <input type=r#type inputmode=mode value=first step="any" on:input=on_input on:keyup=move |event| on_input(event.into()) /> }.into_any()
        }
    };
    let control = control
        .attr("aria-label", field.label().to_owned())
        .attr("aria-required", field.control.required.to_string())
        .attr("aria-invalid", move || problem.read().is_some().to_string());
    view! {
        <label class="labelled">
            <span>{field.label().to_owned()} {unit} {field.control.required.then_some(" *")}</span>
            {control}
            <small>{field.description}</small>
            <small class="failed">{problem}</small>
        </label>
    }
}
