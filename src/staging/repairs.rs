//! The forms of computed fields, row filters and placeholders.

use icondata_lu::{LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::sql::Dialect;
use schemawright_core::staging::StagingEntity;
use schemawright_core::table::{Family, Field, FieldType, Fielded, name_in_expression};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::preview::Preview;
use crate::browser::task;
use crate::editor::{Part, inputs, part};
use crate::widgets::{Icon, IconButton, afresh, dialog};

pub fn field_settings(field: Part<Field>, preview: impl Fn() -> Preview + Send + 'static) -> AnyView {
    let is_computed = field.watch(Field::is_virtual);
    view! {
        <h2><code>{field.watch(|field| field.name.clone())}</code> <span>{move || if is_computed.get() { "computed" } else { "delivered" }}</span></h2>
        <div class="inputs">
            {inputs::field_type(field)}
            {inputs::expression("Computed: its expression", "none: it is delivered", part!(field.formula as "virtual"))}
            {inputs::allowed_values(field)}
        </div>
        {afresh(move || is_computed.get().then(|| untrack(|| preview().of_field(field))))}
    }
    .into_any()
}

pub fn form(entity: Part<StagingEntity>, preview: Preview) -> AnyView {
    let positions = entity
        .watch(|entity| (0..entity.fields.len()).filter(|&it| entity.fields[it].is_virtual()).collect::<Vec<_>>());
    let heading = view! {
        <h2>"Computed fields"</h2>
        {inputs::hint("Delivered values stay as they came.")}
        <button on:click=move |_| task::spawn(add_computed(entity))>
            <Icon icon=LuPlus />
            "Add computed field"
        </button>
    };
    let list = view! {
        <ul><For each=move || positions.get() key=|&position| position children=move |position| computed(entity, position, preview) /></ul>
        <p class="hint functions">
            "trim, upper, lower, replace, substring, length, ||, concat, coalesce, nullif, round, abs, cast(x AS type), CASE, "
            "to_date(x, 'DD/MM/YYYY'), to_timestamp(x, 'DD/MM/YYYY HH24:MI'), add_days(x, 1)"
        </p>
    };
    let filters = inputs::list(
        ["Row filters", "Only rows that meet all of them are checked and passed on.", "Add filter"],
        part!(entity.filters),
        move |filter| {
            (inputs::expression("Keep rows where", "status <> 'draft'", filter), preview.of_filter(filter)).into_any()
        },
    );
    (inputs::group("Computed fields", heading.into_any(), list.into_any()), filters, empty_values(entity)).into_any()
}

fn empty_values(entity: Part<StagingEntity>) -> AnyView {
    let heading = view! { <h2>"Placeholders"</h2> {inputs::hint("Words that stand for no value. In text they are kept, unless you say otherwise.")} };
    let input = inputs::phrases("Read as empty", "n/a, -", part!(entity.empty_values as "emptyValues"));
    inputs::group(
        "Placeholders",
        heading.into_any(),
        view! {
            <div class="inputs"><div class="wide">{input}</div></div>
            <div class="switches">{inputs::switch("In text fields too", part!(entity.empty_values_in_text as "emptyValuesInText"))}</div>
        }
        .into_any(),
    )
}

fn computed(entity: Part<StagingEntity>, position: usize, preview: Preview) -> impl IntoView {
    let field = part!(entity.fields).at(position);
    let formula = part!(field.formula as "virtual");
    // With no expression at all, the field would turn into a delivered one while it is being retyped.
    let input = inputs::spelt(
        "Expression",
        "",
        formula,
        |text| text.trim_start().to_owned(),
        |text| Ok(if text.is_empty() { " " } else { text }.to_owned()),
    );
    view! {
        <li>
            <div class="inputs">
                <h3><code>{field.watch(|field| field.name.clone())}</code></h3>
                {inputs::with_problem(input, formula)}
                {inputs::field_type(field)}
                {preview.of_field(field)}
            </div>
            <IconButton icon=LuTrash2 label="Remove" on:click=move |_| entity.change(|entity| entity.remove_field(position)) />
        </li>
    }
}

async fn add_computed(entity: Part<StagingEntity>) -> Option<()> {
    let fields = untrack(|| entity.with(|entity| entity.fields.clone()))?;
    let source = fields.iter().find(|field| field.field_type.family() == Family::Text).or(fields.first());
    let formula = source
        .map_or("NULL".to_owned(), |field| format!("trim({})", name_in_expression(&field.name, Dialect::Standard)));
    let is_taken = move |name: &str| fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
    let name = dialog::name("New computed field", "Create", String::new(), is_taken).await?;
    entity.change(|entity| entity.fields.push(Field { formula, ..Field::new(&name, FieldType::Text) }));
    // The expression is only a start, so it is there to be typed over.
    task::settle().await;
    let input = document().query_selector(r#"[aria-label="Computed fields"] li:last-child input"#).ok()??;
    let input: HtmlInputElement = input.dyn_into().ok()?;
    input.select();
    input.focus().ok()
}
