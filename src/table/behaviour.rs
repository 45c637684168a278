//! The form of how a table is written.

use leptos::prelude::*;
use schemawright_core::literal::Literal;
use schemawright_core::table::{
    Family, FieldType, Increment, Locking, LogicalDelete, RecordChanged, Suggestion, Table,
};

use crate::editor::{Part, inputs, part};
use crate::widgets::{Notice, Tone, afresh};

pub fn form(table: Part<Table>) -> AnyView {
    let suggestions = table.watch(Table::suggestions);
    let offer = move |suggestion: Suggestion| {
        view! {
            <Notice tone=Tone::Info>
                <p>{format!("The names suggest {suggestion}.")}</p>
                <button on:click={
                    let suggestion = suggestion.clone();
                    move |_| table.change(|table| table.accept(suggestion.clone()))
                }>"Use it"</button>
            </Notice>
        }
    };
    let first_marks =
        || RecordChanged { field: String::new(), inserted: Literal::typed("I"), updated: Literal::typed("U") };
    (
        afresh(move || suggestions.get().into_iter().map(offer).collect_view()),
        inputs::optional(
            "Logical delete",
            "A delete marks the row, and reads leave it out. It can be restored.",
            part!(table.logical_delete as "logicalDelete"),
            LogicalDelete::default,
            move |deleting| logical_delete(table, deleting),
        ),
        inputs::optional(
            "Optimistic locking",
            "An update with a stale version is refused. It needs an integer field.",
            part!(table.version),
            Locking::default,
            move |locking| version(table, locking),
        ),
        inputs::optional(
            "Record changed field",
            "Set on each insert and update through the model, and not by raw SQL.",
            part!(table.record_changed as "recordChanged"),
            first_marks,
            move |marking| record_changed(table, marking),
        ),
    )
        .into_any()
}

fn logical_delete(table: Part<Table>, deleting: Part<LogicalDelete>) -> AnyView {
    let (field, fields) = (part!(deleting.field), fields_of(table, |_| true));
    let choose = move |name: String| {
        let usual =
            untrack(|| table.with(|table| table.field(&name).map(LogicalDelete::on))).flatten().unwrap_or_default();
        deleting.change(|it| (it.field, it.deleted, it.not_deleted) = (usual.field, usual.deleted, usual.not_deleted));
    };
    let is_open = field.watch(String::is_empty);
    let add = move |_| table.change(Table::add_delete_field);
    let value = move |label, value| inputs::literal(label, value, move || type_of(table, field));
    (
        inputs::pick("Delete field", field, field.watch(String::clone), fields, choose),
        value("Deleted value", part!(deleting.deleted)),
        value("Not-deleted value", part!(deleting.not_deleted as "notDeleted")),
        inputs::name(
            "Datetime delete field",
            part!(deleting.time_field as "timeField"),
            fields_of(table, FieldType::is_date_and_time),
        ),
        inputs::name(
            "User id delete field",
            part!(deleting.user_field as "userField"),
            fields_of(table, |it| it.family() == Family::Text),
        ),
        view! { <Show when=move || is_open.get()><div class="switches"><button on:click=add>"Add a delete field"</button></div></Show> },
    )
        .into_any()
}

fn version(table: Part<Table>, locking: Part<Locking>) -> AnyView {
    let name = |increment| if increment == Increment::Automatic { "automatically" } else { "by a trigger" };
    let is_open = locking.watch(|locking| locking.field.is_empty());
    let add = move |_| table.change(Table::add_version_field);
    (
        inputs::name("Version field", part!(locking.field), fields_of(table, FieldType::is_whole)),
        inputs::choice("Incremented", part!(locking.increment), &[Increment::Automatic, Increment::Trigger], name),
        view! { <Show when=move || is_open.get()><div class="switches"><button on:click=add>"Add a version field"</button></div></Show> },
    )
        .into_any()
}

fn record_changed(table: Part<Table>, marking: Part<RecordChanged>) -> AnyView {
    let field = part!(marking.field);
    let value = move |label, value| {
        inputs::spelt(
            label,
            "",
            value,
            |it: &Literal| it.as_str().to_owned(),
            move |text| Ok(type_of(table, field).literal(text)),
        )
    };
    (
        inputs::name("Changed field", field, fields_of(table, |_| true)),
        value("Inserted value", part!(marking.inserted)),
        value("Updated value", part!(marking.updated)),
    )
        .into_any()
}

/// Those that hold a value of a fitting type.
fn fields_of(table: Part<Table>, fits: fn(FieldType) -> bool) -> Memo<Vec<String>> {
    table.watch(move |table| {
        table.fields.iter().filter(|it| !it.is_virtual() && fits(it.field_type)).map(|it| it.name.clone()).collect()
    })
}

fn type_of(table: Part<Table>, field: Part<String>) -> FieldType {
    untrack(|| table.with(|table| field.with(|name| Some(table.field(name)?.field_type))))
        .flatten()
        .flatten()
        .unwrap_or_default()
}
