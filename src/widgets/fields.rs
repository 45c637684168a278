//! Form fields. Each shows a signal and reports what the user enters; none holds state of its own.

use leptos::prelude::*;
use web_sys::{Event, HtmlSelectElement};

#[component]
pub fn Labelled(label: &'static str, children: Children, #[prop(optional)] wide: bool) -> impl IntoView {
    view! {
        <label class="labelled" class:wide=wide>
            <span>{label}</span>
            {children()}
        </label>
    }
}

#[component]
pub fn TextInput(
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
    /// What is wrong with the value.
    #[prop(into, optional)]
    problem: Signal<Option<String>>,
) -> impl IntoView {
    let (shown, on_input) = as_typed(value, on_input);
    view! {
        <input
            type="text"
            spellcheck="false"
            autocomplete="off"
            prop:value=shown
            title=problem
            aria-invalid=move || problem.read().is_some().to_string()
            on:input=on_input
        />
    }
}

#[component]
pub fn TextArea(
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
    #[prop(into, optional)] problem: Signal<Option<String>>,
) -> impl IntoView {
    let (shown, on_input) = as_typed(value, on_input);
    view! {
        <textarea
            spellcheck="false"
            wrap="off"
            prop:value=shown
            title=problem
            aria-invalid=move || problem.read().is_some().to_string()
            on:input=on_input
        ></textarea>
    }
}

/// The model may tidy what is typed (`.5` becomes `0.5`). The field keeps the user's spelling until the model changes
/// for another reason, such as undo.
fn as_typed(value: Signal<String>, on_input: Callback<String>) -> (Memo<String>, impl Fn(Event)) {
    let typed = RwSignal::new(None::<(String, String)>);
    let shown = Memo::new(move |_| {
        let value = value.get();
        typed.get().filter(|(_, tidied)| *tidied == value).map_or(value, |(typed, _)| typed)
    });
    (shown, move |event| {
        let text = event_target_value(&event);
        on_input.run(text.clone());
        typed.set(Some((text, value.get_untracked())));
    })
}

#[component]
pub fn Checkbox(#[prop(into)] checked: Signal<bool>, #[prop(into)] on_change: Callback<bool>) -> impl IntoView {
    view! {
        <input
            type="checkbox"
            prop:checked=checked
            on:change=move |event| on_change.run(event_target_checked(&event))
        />
    }
}

/// A checkbox for a setting of the view.
#[component]
pub fn Switch(label: &'static str, checked: RwSignal<bool>) -> impl IntoView {
    view! {
        <label class="switch">
            <Checkbox checked on_change=move |is_on| checked.set(is_on) />
            {label}
        </label>
    }
}

/// A drop-down list of values, each with a label of its own.
#[component]
pub fn Choice<T: Clone + PartialEq + Send + Sync + 'static>(
    options: Vec<(T, String)>,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] on_change: Callback<T>,
) -> impl IntoView {
    let list = options.iter().map(|(option, label)| {
        let option = option.clone();
        view! { <option prop:selected=move || value.get() == option>{label.clone()}</option> }
    });
    let list = list.collect_view();
    let choose = move |event| {
        let index = usize::try_from(event_target::<HtmlSelectElement>(&event).selected_index());
        index.ok().and_then(|index| options.get(index)).inspect(|(option, _)| on_change.run(option.clone()));
    };
    view! { <select on:change=choose>{list}</select> }
}
