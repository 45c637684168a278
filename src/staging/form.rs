//! The form of a staging model: what it is called, its entities, and a tab for each side of the one that is shown.

use icondata_lu::{LuPencil, LuPlus, LuTrash2};
use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::path::{Path, Step};
use schemawright_core::staging::{Staging, StagingEntity};
use schemawright_core::table::FieldColumn;
use schemawright_core::tabular::{DecimalMark, Format, Separator};
use schemawright_core::value::DateOrder;

use super::preview::Preview;
use super::repairs;
use super::{Desk, rules, warehouse};
use crate::browser::task;
use crate::editor::{Editing, FieldGrid, Part, inputs, part};
use crate::widgets::{Icon, IconButton, Tabs, TextArea, afresh, dialog};

const COLUMNS: [FieldColumn; 7] = {
    use FieldColumn::{Decimals, Description, Key, Length, Mandatory, Name, Type};
    [Name, Type, Length, Decimals, Mandatory, Key, Description]
};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Fields,
    Rules,
    Timeline,
    Repairs,
    Actions,
    Files,
    Mapping,
}

impl Tab {
    const ALL: [(Self, &str); 7] = [
        (Self::Fields, "Fields"),
        (Self::Rules, "Rules"),
        (Self::Timeline, "Timeline"),
        (Self::Repairs, "Repairs"),
        (Self::Actions, "Actions"),
        (Self::Files, "Files"),
        (Self::Mapping, "Mapping"),
    ];

    fn showing(key: &Step) -> Option<Self> {
        let Step::Key(key) = key else { return None };
        match key.as_str() {
            "fields" => Some(Self::Fields),
            "primaryKey" | "uniqueKeys" | "checks" | "parents" => Some(Self::Rules),
            "timeline" => Some(Self::Timeline),
            "filters" | "emptyValues" | "emptyValuesInText" => Some(Self::Repairs),
            "onViolation" => Some(Self::Actions),
            "format" | "samples" => Some(Self::Files),
            "mapping" | "delta" => Some(Self::Mapping),
            _ => None,
        }
    }
}

pub fn form(editing: Editing) -> AnyView {
    let (model, desk) = (super::model(editing), Desk::of(editing.studio, &editing.id()));
    let (form, tab, names) = (NodeRef::<Div>::new(), RwSignal::new(Tab::Fields), model.watch(names));
    let shown = Memo::new(move |_| names.read().len().checked_sub(1).map(|last| desk.entity.get().min(last)));
    let grid = Memo::new_owning(move |_| {
        let entity = |index| part!(model.entities).at(index);
        let grid = |(index, entity): (usize, Part<StagingEntity>)| {
            (entity, FieldGrid::new(part!(entity.fields), index, &COLUMNS))
        };
        (shown.get().map(|index| untrack(|| grid((index, entity(index))))), true)
    });
    inputs::reveal_in(form, editing, move |Path(steps)| {
        let within = match steps.as_slice() {
            [_, Step::Index(entity), within @ ..] => {
                desk.entity.maybe_update(|shown| std::mem::replace(shown, *entity) != *entity);
                within
            }
            top => top,
        };
        within.first().and_then(Tab::showing).inspect(|&showing| tab.set(showing));
        grid.get().is_some_and(|(_, grid)| grid.reveal(&Path(within.to_vec())))
    });
    let body = move || {
        let ((entity, grid), tab, index) = (grid.get()?, tab.get(), shown.get()?);
        let groups = |groups: AnyView| view! { <div class="groups">{groups}</div> }.into_any();
        Some(untrack(|| match tab {
            Tab::Fields => {
                grid.view(move |field| repairs::field_settings(field, move || Preview::new(editing, desk, index)))
            }
            Tab::Rules => groups(rules::rules(model, entity)),
            Tab::Timeline => groups(rules::timeline(entity)),
            Tab::Repairs => groups(repairs::form(entity, Preview::new(editing, desk, index))),
            Tab::Actions => groups(rules::actions(entity)),
            Tab::Mapping => groups(warehouse::mapping(editing, model, entity)),
            Tab::Files => groups((format(part!(model.format)), samples(entity)).into_any()),
        }))
    };
    view! {
        <div class="form table-form staging-form" node_ref=form>
            <div class="schema-fields">
                {inputs::text("Model name", "", part!(model.name))}
                {inputs::text("Schema", "none", part!(model.schema))}
                {inputs::text("Description", "", part!(model.description))}
            </div>
            {entities(model, desk, names, shown)}
            <div class="form-tabs">
                <Tabs label="Part of the entity" tabs=Tab::ALL.into() selected=tab />
            </div>
            {afresh(body)}
        </div>
    }
    .into_any()
}

pub fn names(model: &Staging) -> Vec<String> {
    model.entities.iter().map(|entity| entity.name.clone()).collect()
}

fn entities(model: Part<Staging>, desk: Desk, names: Memo<Vec<String>>, shown: Memo<Option<usize>>) -> AnyView {
    let ask = move |title, action, own: String| async move {
        let others: Vec<_> = names.get_untracked().into_iter().filter(|name| *name != own).collect();
        dialog::name(title, action, own, move |name| others.iter().any(|other| other.eq_ignore_ascii_case(name))).await
    };
    let add = move || async move {
        let name = ask("New entity", "Create", String::new()).await?;
        model.change(|model| model.entities.push(StagingEntity::new(&name)));
        desk.entity.set(names.get_untracked().len().checked_sub(1)?);
        Some(())
    };
    let rename = move || async move {
        let index = shown.get_untracked()?;
        let name = ask("Rename entity", "Rename", names.get_untracked().get(index)?.clone()).await?;
        model.change(|model| model.rename_entity(index, &name));
        Some(())
    };
    let remove = move |_| {
        shown.get().inspect(|&index| model.change(|model| model.remove_entity(index)));
        desk.entity.set(0);
    };
    let table = model.watch(move |model| Some(model.table_name(model.entities.get(shown.get()?)?)));
    let has_none = Signal::derive(move || shown.get().is_none());
    view! {
        <div class="entity-bar">
            <span>"Entity"</span>
            {super::entity_choice(names, desk, "Entity")}
            <IconButton icon=LuPencil label="Rename entity" disabled=has_none on:click=move |_| task::spawn(rename()) />
            <IconButton icon=LuTrash2 label="Delete entity" disabled=has_none on:click=remove />
            <code class="hint">{table}</code>
            <button data-path="/entities" on:click=move |_| task::spawn(add())>
                <Icon icon=LuPlus />
                "Add entity"
            </button>
        </div>
    }
    .into_any()
}

const UNPINNED: &str = "Not pinned";

pub fn conventions(format: Part<Format>) -> AnyView {
    view! {
        {inputs::choice("Dates", part!(format.dates), &[None, Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst)], |it| it.map_or(UNPINNED, DateOrder::label))}
        {inputs::choice("Numbers", part!(format.decimal), &[None, Some(DecimalMark::Point), Some(DecimalMark::Comma)], |it| it.map_or(UNPINNED, DecimalMark::label))}
    }
    .into_any()
}

fn format(format: Part<Format>) -> AnyView {
    let separators =
        [None, Some(Separator::Comma), Some(Separator::Semicolon), Some(Separator::Tab), Some(Separator::Pipe)];
    let heading =
        view! { <h2>"Format"</h2> {inputs::hint("For all entities. What is not pinned is told from each file.")} };
    let inputs = view! {
        <div class="inputs">
            {inputs::choice("Separator", part!(format.separator), &separators, |it| it.map_or(UNPINNED, Separator::label))}
            {inputs::choice("Header", part!(format.header), &[None, Some(true), Some(false)], |it| it.map_or(UNPINNED, |has| if has { "Yes" } else { "No" }))}
            {inputs::text("Encoding", UNPINNED, part!(format.encoding))}
            {conventions(format)}
        </div>
    };
    inputs::group("Format", heading.into_any(), inputs.into_any())
}

fn samples(entity: Part<StagingEntity>) -> AnyView {
    let samples = part!(entity.samples);
    let heading =
        view! { <h2>"Sample rows"</h2> {inputs::hint("Kept in the model, and tried while there is no delivery.")} };
    let input = view! {
        <TextArea value=samples.watch(String::clone) on_input=move |text| samples.type_in(text) attr:aria-label="Sample rows" attr:data-path=samples.pointer() attr:placeholder="Paste a header and some rows" />
    };
    inputs::group("Samples", heading.into_any(), input.into_any())
}
