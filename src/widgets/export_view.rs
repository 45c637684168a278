//! An export, with what its format could not say.

use leptos::prelude::*;
use schemawright_core::diagnostic::Noted;
use schemawright_core::sql::Dialect;

use super::{Choice, CodeView, Notes, Notice, Tone};

#[component]
pub fn ExportView(
    export: ReadSignal<Option<Result<Noted<String>, String>>>,
    #[prop(into)] file_name: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let text = Signal::derive(move || export.read().iter().flatten().map(|export| export.value.as_str()).collect());
    let notes = move || match export.get()? {
        Ok(export) if export.notes.is_empty() && export.value.is_empty() => {
            Some(view! { <Notice tone=Tone::Info><p>"There is nothing to write."</p></Notice> }.into_any())
        }
        Ok(export) if export.notes.is_empty() => None,
        Ok(export) => Some(view! { <Notice tone=Tone::Warning><Notes notes=export.notes /></Notice> }.into_any()),
        Err(why) => Some(view! { <Notice tone=Tone::Error><p>{why}</p></Notice> }.into_any()),
    };
    view! {
        <CodeView text file_name>{children.map(|children| children())}</CodeView>
        {notes}
    }
}

#[component]
pub fn DialectChoice(dialect: RwSignal<Dialect>) -> impl IntoView {
    let options = Dialect::ENGINES.map(|engine| (engine, engine.label().to_owned())).into();
    view! { <Choice options value=dialect on_change=move |chosen| dialect.set(chosen) attr:aria-label="SQL dialect" /> }
}
