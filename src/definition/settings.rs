//! The forms of what a project holds beside its definitions. These have no draft: a change counts at once, and can be undone.

use leptos::prelude::*;
use schemawright_core::definition::{CentralList, CentralProperty, CommonModel, Role, check_settings};
use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::Model;
use schemawright_core::path::Path;
use schemawright_core::project::Project;
use strum::VariantArray;

use super::tabs::TYPES;
use super::{owned, with_library};
use crate::editor::{Part, Root, inputs, part};
use crate::shell::Studio;
use crate::widgets::{Notice, Sentences, Tone};

#[derive(Clone, Copy)]
struct Settings {
    studio: Studio,
    extensions: Memo<Vec<String>>,
    problems: Memo<Vec<Diagnostic>>,
}

impl Settings {
    fn whole() -> Part<Project, Self> {
        let studio = Studio::get();
        let workspace = studio.store.workspace;
        let extensions =
            Memo::new(move |_| owned(workspace.read().saved_as(Model::extension).map(|(_, it, _)| &*it.name)));
        let problems = Memo::new(move |_| {
            let (settings, extensions) = (workspace.read().settings(), extensions.get());
            let extensions: Vec<&str> = extensions.iter().map(String::as_str).collect();
            with_library(studio, None, |library| check_settings(library, &settings.entity_types, &extensions))
        });
        Part::of(Self { studio, extensions, problems }, |it| Some(it), |it| Some(it))
    }

    fn problems_within(self, pointer: &str) -> Vec<String> {
        let place = Path::from_pointer(pointer);
        self.problems.read().iter().filter(|it| it.path.0.starts_with(&place.0)).map(|it| it.message.clone()).collect()
    }
}

impl Root for Settings {
    type Whole = Project;

    fn read_whole<T>(self, read: impl FnOnce(&Project) -> Option<T>) -> Option<T> {
        read(&self.studio.store.workspace.read().settings())
    }

    fn change_whole(self, field: Option<String>, change: impl FnOnce(&mut Project) -> Option<()>) {
        self.studio.store.configure(field, |settings| change(settings).unwrap_or_default());
    }

    fn problem_at(self, pointer: &str) -> Option<String> {
        self.problems_within(pointer).into_iter().next()
    }
}

pub fn endpoints() -> AnyView {
    let project = Settings::whole();
    let Settings { studio, extensions, .. } = project.root;
    let types = Memo::new(move |_| with_library(studio, None, |library| owned(library.transaction_types())));
    let systems =
        project.watch(|it| owned(it.endpoints.iter().map(|it| &*it.system).collect::<std::collections::BTreeSet<_>>()));
    let about = ["Endpoints", "They choose from the saved definitions.", "Add endpoint"];
    let list = inputs::list(about, part!(project.endpoints), move |endpoint| {
        (
            inputs::suggested("System", "ERP", part!(endpoint.system), systems),
            inputs::text("Endpoint name", "Inbox", part!(endpoint.name)),
            inputs::choice("Role", part!(endpoint.role), Role::VARIANTS, Role::label),
            inputs::names("Transaction types", part!(endpoint.transaction_types as "transactionTypes"), types),
            inputs::name("Extension", part!(endpoint.extension), extensions),
        )
            .into_any()
    });
    with_warnings(list, move || {
        let one_sided: Vec<_> =
            with_library(studio, None, |it| types.read().iter().filter_map(|name| it.one_sided(name)).collect());
        [project.root.problems_within("/endpoints"), one_sided].concat()
    })
}

pub fn entity_types() -> AnyView {
    let project = Settings::whole();
    let names = project.watch(|it| owned(CommonModel::with(&it.entity_types).names()));
    let property = move |property: Part<CentralProperty, Settings>| {
        let (spelt, types) = (property.watch(|it| it.field_type.to_string()), Memo::new(|_| owned(TYPES)));
        let retype = move |name: String| property.change(|it| it.field_type = name.parse().unwrap_or_default());
        (
            inputs::text("Property name", "", part!(property.name)),
            inputs::pick("Type", part!(property.field_type as "type"), spelt, types, retype),
            inputs::name("Is a key of", part!(property.references), names),
        )
            .into_any()
    };
    let child = move |list: Part<CentralList, Settings>| {
        (
            inputs::text("List name", "", part!(list.name)),
            inputs::name("Of", part!(list.entity_type as "entityType"), names),
        )
            .into_any()
    };
    let about = ["Own entity types", "One with a common type's name adds to that.", "Add entity type"];
    let list = inputs::list(about, part!(project.entity_types as "entityTypes"), move |own| {
        (
            inputs::suggested("Entity type name", "Meter", part!(own.name), names),
            inputs::switch("Takes sub-types", part!(own.takes_sub_types as "takesSubTypes")),
            inputs::words("Usual sub-types", "Gas, Water", part!(own.sub_types as "subTypes")),
            inputs::list(["Properties", "", "Add property"], part!(own.properties), property),
            inputs::list(["Lists", "", "Add list"], part!(own.lists), child),
        )
            .into_any()
    });
    with_warnings(list, move || project.root.problems_within("/entityTypes"))
}

fn with_warnings(form: AnyView, warnings: impl Fn() -> Vec<String> + Send + Sync + 'static) -> AnyView {
    let warnings = Memo::new(move |_| warnings());
    view! {
        <div class="groups">{form}</div>
        <Show when=move || !warnings.read().is_empty()>
            <Notice tone=Tone::Warning>{move || view! { <Sentences sentences=warnings.get() /> }}</Notice>
        </Show>
    }
    .into_any()
}
