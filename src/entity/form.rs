//! The form of an entity, which changes with its kind.

use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::entity::{Entity, KeyRule, Method};
use schemawright_core::model::Model;
use strum::VariantArray;

use super::{source, with_catalog};
use crate::editor::{Editing, Part, inputs, part};
use crate::widgets::{Choice, Labelled, TextArea, afresh, toast};

pub fn form(editing: Editing) -> AnyView {
    let (entity, form) = (Part::of(editing, Model::entity, Model::entity_mut), NodeRef::<Div>::new());
    inputs::reveal_in(form, editing, |_| false);
    let (method, tables) = (entity.watch(Entity::method), entity.watch(Entity::tables));
    let set_method = move |method| {
        let first = tables.get().into_iter().next().unwrap_or_default();
        let table = with_catalog(editing, |catalog| catalog.find(&first.0, &first.1).cloned());
        if entity.with(|it| it.query.is_some() || it.root().is_some_and(|root| !root.embeds.is_empty())) == Some(true) {
            toast("The new kind starts from the first table alone. Undo brings the rest back.");
        }
        entity.change(|entity| entity.set_method(method, table.as_ref()));
    };
    let options = Method::VARIANTS.iter().map(|&it| (it, it.label().to_owned())).collect();
    let table = move || view! { <div class="inputs">{source::table(part!(entity.table), part!(entity.schema))}</div> };
    let body = move |method| match method {
        Method::FullTable => (table(), inputs::hint("Every column, unchanged.")).into_any(),
        Method::Mapping => (
            table(),
            source::checklist(part!(entity.mapping), entity.watch(|it| (it.schema.clone(), it.table.clone()))),
        )
            .into_any(),
        Method::Query => query(part!(entity.query).some()),
        Method::DataModeling => source::tree(entity.inner(
            "dataModeling",
            |it| it.data_modeling.as_deref(),
            |it| it.data_modeling.as_deref_mut(),
        )),
    };
    let discovered = move || {
        let names: Vec<_> = tables
            .get()
            .into_iter()
            .map(|(schema, name)| if schema.is_empty() { name } else { format!("{schema}.{name}") })
            .collect();
        (matches!(method.get(), Method::Query | Method::DataModeling) && !names.is_empty())
            .then(|| format!("Reads {}.", names.join(", ")))
    };
    let heading = view! { <h2>"Source"</h2> <p class="hint">{discovered}</p> }.into_any();
    view! {
        <div class="form entity-form" node_ref=form>
            <div class="schema-fields">
                {inputs::text("Name", "", part!(entity.name))}
                <Labelled label="Kind">
                    <Choice options value=method on_change=set_method attr:aria-label="Kind" />
                </Labelled>
                {inputs::text("Type", "", part!(entity.document_type as "type"))}
                {inputs::text("Scope", "none", part!(entity.scope))}
                {inputs::text("Description", "", part!(entity.description))}
            </div>
            <div class="groups">
                {inputs::group("Source", heading, afresh(move || {
                    let method = method.get();
                    untrack(|| body(method))
                }))}
                {key(part!(entity.key))}
            </div>
        </div>
    }
    .into_any()
}

fn query(query: Part<String>) -> AnyView {
    let on_input = move |text| query.type_in(text);
    view! { <TextArea value=query.watch(String::clone) problem=query.problem() on_input attr:class="query" attr:aria-label="Query" attr:data-path=query.pointer() /> }.into_any()
}

fn key(key: Part<KeyRule>) -> AnyView {
    let optional = |label, hint, part| {
        inputs::spelt(
            label,
            hint,
            part,
            |it: &Option<String>| it.clone().unwrap_or_default(),
            |text| Ok(Some(text.to_owned()).filter(|it| !it.is_empty())),
        )
    };
    let body = view! {
        <div class="inputs">
            {optional("Prefix", "the entity's name", part!(key.prefix))}
            {optional("Separator", "::", part!(key.separator))}
            {inputs::phrases("Key fields", "the table's key", part!(key.fields))}
        </div>
    };
    inputs::group("Document key", view! { <h2>"Document key"</h2> }.into_any(), body.into_any())
}
