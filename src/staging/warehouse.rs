//! The warehouse of a staging model: the form of its mapping, and its SQL.

use leptos::prelude::*;
use schemawright_core::staging::{BusinessField, Staging, StagingEntity};
use schemawright_core::table::{Catalog, FieldType, Table};
use schemawright_formats::sql::warehouse::{Engine, Script};
use schemawright_worker::ExportWarehouse;
use strum::VariantArray;

use super::rules::field_names;
use crate::browser::worker;
use crate::editor::{Editing, Part, WithoutErrors, inputs, part};
use crate::widgets::{Choice, ExportView};

pub fn mapping(editing: Editing, model: Part<Staging>, entity: Part<StagingEntity>) -> AnyView {
    let (mapping, workspace) = (part!(entity.mapping), editing.studio.store.workspace);
    let tables =
        Memo::new(move |_| workspace.read().saved_tables().map(|(_, it, _)| it.full_name().to_string()).collect());
    let chosen =
        mapping.watch(|it| if it.schema.is_empty() { it.table.clone() } else { format!("{}.{}", it.schema, it.table) });
    let choose = move |name: String| {
        let named = |it: &Table| (it.full_name().to_string() == name).then(|| (it.schema.clone(), it.name.clone()));
        let target = workspace.read_untracked().saved_tables().find_map(|(_, it, _)| named(it)).unwrap_or_default();
        mapping.change(|mapping| (mapping.schema, mapping.table) = target);
    };
    let result = entity.watch(move |entity| {
        let workspace = workspace.read();
        let business = entity.business(&Catalog::new(workspace.saved_tables().map(|(_, it, _)| it), None));
        let column = |it: &BusinessField| format!("{} {}", it.name, it.field_type);
        let key: Vec<&str> = business.key_fields().map(|it| it.name.as_str()).collect();
        format!(
            "Its columns: {}. Its business key: {}.",
            business.fields.iter().map(column).collect::<Vec<_>>().join(", "),
            key.join(" + ")
        )
    });
    let heading = view! { <h2>"In the warehouse"</h2> {inputs::hint("Fields keep their names and types, or take those of a table.")} };
    let top = view! {
        <div class="inputs" data-path=mapping.pointer() tabindex="-1">
            {inputs::pick("Onto table", mapping, chosen, tables, choose)}
            <div class="switches">{inputs::switch("Deliveries are deltas, and delete nothing", part!(model.delta))}</div>
        </div>
        <p class="hint">{result}</p>
    };
    let fields = inputs::list(
        ["Fields that change", "A type must hold every staged value.", "Add mapping"],
        part!(mapping.fields),
        move |field| {
            let read = |text: &str| {
                Some(text.trim())
                    .filter(|it| !it.is_empty())
                    .map(str::parse::<FieldType>)
                    .transpose()
                    .map_err(|_| "Type one such as varchar(80).")
            };
            view! {
            {inputs::name("Field", part!(field.from), field_names(entity, |_| true))}
            {inputs::text("Business name", "the same", part!(field.name))}
            {inputs::spelt("Business type", "the same", part!(field.field_type as "type"), |it| it.map(|it| it.to_string()).unwrap_or_default(), read)}
            <div class="switches">{inputs::switch("Leave out", part!(field.leave_out as "leaveOut"))}</div>
        }
        .into_any()
        },
    );
    (inputs::group("In the warehouse", heading.into_any(), top.into_any()), fields).into_any()
}

#[component]
pub fn Panel(editing: Editing, engine: RwSignal<Engine>) -> impl IntoView {
    const SCRIPTS: [(Script, &str, &str); 3] = [
        (Script::SetUp, "Set-up", "setup"),
        (Script::Delivery, "One delivery", "delivery"),
        (Script::Statements, "ETL and as-of", "statements"),
    ];
    let chosen = RwSignal::new(0);
    let export = worker::derive(move || {
        Some(ExportWarehouse {
            project: editing.sound_project()?,
            engine: engine.get(),
            script: SCRIPTS[chosen.get()].0,
        })
    });
    let file_name =
        Signal::derive(move || format!("{}.{}.sql", editing.version.read().identity.name, SCRIPTS[chosen.get()].2));
    let engines = || Engine::VARIANTS.iter().map(|&it| (it, it.label().to_owned())).collect();
    let scripts = || SCRIPTS.iter().map(|it| it.1.to_owned()).enumerate().collect();
    view! {
        <WithoutErrors editing>
            <ExportView export file_name>
                <Choice options=engines() value=engine on_change=move |it| engine.set(it) attr:aria-label="Engine" />
                <Choice options=scripts() value=chosen on_change=move |it| chosen.set(it) attr:aria-label="Script" />
            </ExportView>
        </WithoutErrors>
    }
}
