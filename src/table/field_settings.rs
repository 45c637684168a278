//! The settings of the selected field that have no column in the grid.

use leptos::prelude::*;
use schemawright_core::table::{Counter, CounterSource, Family, Field, FieldType, Translation};
use strum::VariantArray;

use crate::editor::{Part, inputs, part};
use crate::widgets::afresh;

pub fn form(field: Part<Field>) -> AnyView {
    // A setting that no longer suits the type stays in view, so that it can be switched off.
    let offered = field.watch(|field| {
        let (of, is_text) = (field.field_type, field.field_type.family() == Family::Text);
        [
            field.counter.is_some() || of.is_whole(),
            field.translation.is_some() || is_text,
            field.uuid || is_text || of == FieldType::Uuid,
            field.file_identifier || is_text || of == FieldType::Uuid || of.is_whole(),
            field.stamp_on_update || of.is_date_and_time(),
        ]
    });
    let by_type = move || {
        let [counts, translates, makes_uuid, names_file, stamps] = offered.get();
        view! {
            <div class="switches">
                {makes_uuid.then(|| inputs::switch("UUID for each new row", part!(field.uuid)))}
                {names_file.then(|| inputs::switch("File identifier", part!(field.file_identifier as "fileIdentifier")))}
                {stamps.then(|| inputs::switch("Stamped on each update", part!(field.stamp_on_update as "stampOnUpdate")))}
            </div>
            {counts.then(|| inputs::optional("Counter", "", part!(field.counter), Counter::default, counter))}
            {translates.then(|| inputs::optional("Managed as a translation", "", part!(field.translation), first_languages, translation))}
        }
    };
    view! {
        <h2><code>{field.watch(|field| field.name.clone())}</code> <span>{field.watch(|field| field.roles().join(", "))}</span></h2>
        <div class="inputs">
            {inputs::field_type(field)}
            {inputs::text("Virtual: its expression", "first || ' ' || last", part!(field.formula as "virtual"))}
            {inputs::text("Default expression", "now()", part!(field.default_expression as "defaultExpression"))}
            {inputs::allowed_values(field)}
        </div>
        {afresh(by_type)}
    }
    .into_any()
}

fn counter(counter: Part<Counter>) -> AnyView {
    let source = counter.watch(|counter| counter.from);
    let name = move |label, hint| inputs::text(label, hint, part!(counter.name));
    let steps = move || {
        (
            inputs::number("Initial value", "1", part!(counter.start)),
            inputs::number("Increment", "1", part!(counter.increment)),
        )
    };
    let details = move || match source.get() {
        CounterSource::Internal => steps().into_any(),
        CounterSource::Table => (
            name("Counter table", "counters"),
            inputs::text("Counter field", "latest", part!(counter.field)),
            inputs::text("Where", "name = 'orders'", part!(counter.condition as "where")),
            steps(),
        )
            .into_any(),
        CounterSource::Sequence => (name("Sequence name", "order_numbers"), steps()).into_any(),
        CounterSource::Component => name("Component name", "OrderNumbers"),
    };
    (inputs::choice("Counts from", part!(counter.from), CounterSource::VARIANTS, CounterSource::label), afresh(details))
        .into_any()
}

fn first_languages() -> Translation {
    Translation { languages: vec!["en".to_owned()], ..Translation::default() }
}

fn translation(translation: Part<Translation>) -> AnyView {
    (
        inputs::words("Languages", "en, de", part!(translation.languages)),
        inputs::text("Dictionary table", "none: a column each", part!(translation.dictionary)),
    )
        .into_any()
}
