//! The forms of a table's keys, indexes, checks and relations.

use leptos::prelude::*;
use schemawright_core::table::{Action, Relation, Table};
use strum::VariantArray;

use super::field_names;
use crate::editor::{Part, inputs, part};
use crate::shell::{Link, Page};
use crate::widgets::afresh;

pub fn keys(table: Part<Table>) -> AnyView {
    let fields = field_names(table);
    let about = "With this or a unique key, the table is writable.";
    let primary = inputs::primary_key(about, part!(table.primary_key as "primaryKey"), fields);
    let unique = inputs::keys(["Unique keys", "", "Add unique key"], part!(table.unique_keys as "uniqueKeys"), fields);
    let indexes = inputs::list(["Indexes", "", "Add index"], part!(table.indexes), move |index| {
        (
            inputs::names("Fields", part!(index.fields), fields),
            inputs::text("Name", "optional", part!(index.name)),
            inputs::text("Only rows where", "all rows", part!(index.condition as "where")),
            inputs::names("Descending", part!(index.descending), index.watch(|index| index.fields.clone())),
            inputs::switch("Unique", part!(index.unique)),
        )
            .into_any()
    });
    (primary, unique, indexes, inputs::checks(part!(table.checks))).into_any()
}

pub fn relations(table: Part<Table>) -> AnyView {
    let workspace = table.root.studio.store.workspace;
    let own = inputs::list(
        ["Relations", "From this table to the rows that it refers to.", "Add relation"],
        part!(table.relations),
        move |it| relation(table, it),
    );
    let incoming = Memo::new(move |_| {
        let (workspace, identity) = (workspace.read(), table.root.version.read().identity.clone());
        let others = workspace.saved_tables().filter(|(id, ..)| **id != table.root.id());
        let relations =
            others.flat_map(|(id, other, _)| other.relations.iter().map(move |relation| (id, other, relation)));
        let incoming = relations.filter(|(_, other, relation)| Some(relation.target(other)) == identity.table_name());
        let line = |other: &Table, it: &Relation| {
            format!("{} ({}), {}", other.full_name(), it.from.join(", "), it.cardinality(other))
        };
        incoming.map(|(id, other, relation)| (id.clone(), line(other, relation))).collect::<Vec<_>>()
    });
    let links = move || {
        let links =
            incoming.get().into_iter().map(|(id, line)| view! { <li><Link to=Page::Model(id)>{line}</Link></li> });
        let list = view! { <ul class="links">{links.collect_view()}</ul> }.into_any();
        (!incoming.read().is_empty())
            .then(|| inputs::group("Referred to by", view! { <h2>"Referred to by"</h2> }.into_any(), list))
    };
    (own, afresh(links)).into_any()
}

fn relation(table: Part<Table>, relation: Part<Relation>) -> AnyView {
    let targets = table
        .watch(move |own| with_targets(table, own, |targets| targets.map(|it| it.full_name().to_string()).collect()));
    let chosen = table.watch(move |own| {
        relation.with(|it| (!it.table.is_empty()).then(|| it.target(own).to_string())).flatten().unwrap_or_default()
    });
    let named = move |own: &Table, name: &str| {
        with_targets(table, own, |mut it| it.find(|it| it.full_name().to_string() == name).cloned())
    };
    let target_fields = table
        .watch(move |own| named(own, &chosen.read()).into_iter().flat_map(|it| it.fields).map(|it| it.name).collect());
    let aim = move |name: String| {
        let Some((own, target)) = untrack(|| table.with(|own| Some((own.clone(), named(own, &name)?)))).flatten()
        else {
            return;
        };
        relation.change(|relation| relation.lead_to(&own, &target));
    };
    let cardinality =
        table.watch(move |own| relation.with(|it| (!it.from.is_empty()).then(|| it.cardinality(own))).flatten());
    view! {
        {inputs::names("From fields", part!(relation.from), field_names(table))}
        {inputs::pick("To table", part!(relation.table), chosen, targets, aim)}
        {inputs::text("Name", "optional", part!(relation.name))}
        {inputs::names("To fields", part!(relation.to), target_fields)}
        {inputs::choice("On delete", part!(relation.on_delete as "onDelete"), Action::VARIANTS, Action::words)}
        {inputs::choice("On update", part!(relation.on_update as "onUpdate"), Action::VARIANTS, Action::words)}
        <div class="switches">
            {inputs::switch("Foreign key, enforced by the database", part!(relation.enforced))}
            {move || cardinality.get().map(|cardinality| view! { <span class="badge">{cardinality}</span> })}
        </div>
    }
    .into_any()
}

/// The tables that a relation of `own` can lead to: itself, and the saved ones of its store.
fn with_targets<T>(
    table: Part<Table>,
    own: &Table,
    read: impl FnOnce(Box<dyn Iterator<Item = &Table> + '_>) -> T,
) -> T {
    let (workspace, id) = (table.root.studio.store.workspace.read(), table.root.id());
    let others =
        workspace.saved_tables().filter(|(other, it, _)| **other != id && it.store == own.store).map(|(_, it, _)| it);
    read(Box::new([own].into_iter().chain(others)))
}
