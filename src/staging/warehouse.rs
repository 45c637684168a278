//! The warehouse of a staging model: the form of its mapping, and its SQL.

use leptos::prelude::*;
use schemawright_core::staging::{Business, Mapping, Staging, StagingEntity};
use schemawright_core::table::{Catalog, FieldType, Table};
use schemawright_core::tabular::Format;
use schemawright_formats::sql::warehouse::{Engine, Script};
use schemawright_worker::ExportWarehouse;
use strum::VariantArray;

use super::Desk;
use super::form::conventions;
use super::rules::field_names;
use crate::browser::worker;
use crate::editor::{Editing, Part, WithoutErrors, inputs, part};
use crate::widgets::{Choice, ExportView, Notice, Tone, afresh};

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
    let business = entity.watch(move |entity| {
        let workspace = workspace.read();
        Some(entity.business(&Catalog::new(workspace.saved_tables().map(|(_, it, _)| it), None)))
    });
    let heading = view! { <h2>"In the warehouse"</h2> {inputs::hint("An engine cannot tell from a file how it writes dates and numbers.")} };
    let top = view! {
        <div class="inputs" data-path=mapping.pointer() tabindex="-1">
            {conventions(part!(model.format))}
            {inputs::pick("Onto table", mapping, chosen, tables, choose)}
            <div class="switches">{inputs::switch("Deliveries are deltas, and delete nothing", part!(model.delta))}</div>
        </div>
    };
    let names = field_names(entity, |_| true);
    let rows = move || {
        names.get().into_iter().enumerate().map(|(source, name)| field(mapping, source, name, business)).collect_view()
    };
    let fields = inputs::group(
        "Business names and types",
        view! { <h2>"Business names and types"</h2> {inputs::hint("A type must hold every staged value.")} }.into_any(),
        view! { <div class="mapping">{afresh(rows)}</div> }.into_any(),
    );
    (inputs::group("In the warehouse", heading.into_any(), top.into_any()), fields).into_any()
}

fn field(mapping: Part<Mapping>, source: usize, name: String, business: Memo<Option<Business>>) -> impl IntoView {
    let [read_name, written_name, label] = [(); 3].map(|()| name.clone());
    let own = mapping.inner(
        &format!("of/{source}"),
        move |it| Some(it.of(&read_name)),
        move |it| Some(it.of_mut(&written_name)),
    );
    let read = |text: &str| {
        Some(text.trim())
            .filter(|it| !it.is_empty())
            .map(str::parse::<FieldType>)
            .transpose()
            .map_err(|_| "Type one such as varchar(80).")
    };
    let result = move || {
        let business = business.get()?;
        let role = if business.key.contains(&source) { ", key" } else { "" };
        let mapped = business.fields.iter().find(|it| it.source == source);
        Some(mapped.map_or("left out".to_owned(), |it| format!("→ {} {}{role}", it.name, it.field_type)))
    };
    view! {
        <div role="group" aria-label=label>
            <p><code>{name}</code> <span class="hint">{result}</span></p>
            {inputs::text("Business name", "the same", part!(own.name))}
            {inputs::spelt("Business type", "the same", part!(own.field_type), |it| it.map_or_default(|it| it.to_string()), read)}
            {inputs::switch("Leave out", part!(own.leave_out))}
        </div>
    }
}

#[component]
pub fn Panel(editing: Editing, desk: Desk, engine: RwSignal<Engine>) -> impl IntoView {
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
    let file_name = Signal::derive(move || {
        format!(
            "{}.{}.{}.sql",
            editing.version.read().identity.name,
            SCRIPTS[chosen.get()].2,
            <&str>::from(engine.get())
        )
    });
    let engines = || Engine::VARIANTS.iter().map(|&it| (it, it.label().to_owned())).collect();
    let scripts = || SCRIPTS.iter().map(|it| it.1.to_owned()).enumerate().collect();
    let model = super::model(editing);
    let pinned = model.watch(move |model| {
        let overviews = desk.history.overviews.get();
        let told = overviews.iter().map(|it| Format {
            dates: it.sample.1.dates,
            decimal: it.sample.1.decimal,
            ..Format::default()
        });
        Some(told.fold(model.format.clone(), |format, told| format.or(&told))).filter(|format| *format != model.format)
    });
    let pin = move |_| pinned.get().into_iter().for_each(|format| model.change(|model| model.format = format));
    view! {
        <WithoutErrors editing>
            <Show when=move || pinned.read().is_some()>
                <Notice tone=Tone::Warning>
                    <p>"An engine cannot tell how dates and numbers are written, as Try did from your file."</p>
                    <button on:click=pin>"Pin them as they were"</button>
                </Notice>
            </Show>
            <p class="hint lead">"Load the supplier's own rows, without a title or a total. The rows that Try downloads are converted already."</p>
            <ExportView export file_name>
                <Choice options=engines() value=engine on_change=move |it| engine.set(it) attr:aria-label="Engine" />
                <Choice options=scripts() value=chosen on_change=move |it| chosen.set(it) attr:aria-label="Script" />
            </ExportView>
        </WithoutErrors>
    }
}
