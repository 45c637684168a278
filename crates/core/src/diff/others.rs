//! The changes of definitions, entities, extensions, and of what a project holds beside its models.

use super::settings::{Changes, Effect};
use crate::definition::{Definition, FormControl, Role};
use crate::entity::Entity;
use crate::extension::Extension;
use crate::project::Project;
use crate::wording::listed;

const REFUSES: &str = "Messages that have it are refused.";

pub(super) fn definition(changes: &mut Changes, old: &Definition, new: &Definition, project: &Project) {
    for property in &new.properties {
        let Some(before) = old.properties.iter().find(|it| it.name == property.name) else {
            let is_required = property.form.as_ref().is_some_and(|form| form.required);
            let effect = Effect::unless(!is_required, "It is required, and today's messages do not have it.");
            changes.add(format!("{} is added", property.name), effect);
            continue;
        };
        changes.settings(&property.name, before, property, |step| {
            let holds_all = property.field_type.zip(before.field_type).is_some_and(|(new, old)| new.holds_all(old));
            Some(match step.key {
                "type" | "custom" => Effect::unless(holds_all, "The new type may not hold every value of the old."),
                "form" if !FormControl::takes_all(property.form.as_ref(), before.form.as_ref()) => {
                    Effect::Breaking("Messages that the form can no longer make are refused.")
                }
                "relatedData" if !property.related_data => {
                    Effect::Breaking("Subscribers no longer get it with related messages.")
                }
                _ => Effect::NONE,
            })
        });
    }
    for gone in old.properties.iter().filter(|it| new.properties.iter().all(|kept| kept.name != it.name)) {
        changes.add(format!("{} is removed", gone.name), Effect::Breaking(REFUSES));
    }
    for gone in old.transaction_types.iter().filter(|it| !new.transaction_types.contains(it)) {
        let subscribers =
            project.endpoints.iter().filter(|it| it.role == Role::Subscriber && it.transaction_types.contains(gone));
        let subscribers: Vec<String> = subscribers.map(ToString::to_string).collect();
        let reason = format!("Its messages no longer reach {}.", listed(&subscribers, "and"));
        let effect =
            if subscribers.is_empty() { Effect::Safe("It has no subscribers.") } else { Effect::Breaking(&reason) };
        changes.add(format!("The transaction type {gone} is removed"), effect);
    }
    changes.settings("", old, new, |step| match step.key {
        "properties" => None,
        "transactionTypes" => step.new.map(|_| Effect::LOOSER),
        "foreignKeys" | "lists" | "extraPrimaryKeys" => Some(Effect::unless(step.new.is_some(), REFUSES)),
        _ => Some(Effect::Breaking("It stands for other records.")),
    });
}

pub(super) fn entity(changes: &mut Changes, old: &Entity, new: &Entity) {
    changes.settings("", old, new, |step| {
        let [old, new] = [step.old, step.new].map(|it| it.and_then(serde_json::Value::as_object));
        let only_gains =
            old.zip(new).is_some_and(|(old, new)| old.iter().all(|(column, key)| new.get(column) == Some(key)));
        Some(match step.key {
            "gluesync" => Effect::NONE,
            "mapping" if only_gains => Effect::Safe("Documents only gain keys."),
            "key" | "scope" => Effect::Breaking("Documents are written in another place, beside today's."),
            _ => Effect::Breaking("The documents have other keys or values."),
        })
    });
    if old.name != new.name && new.key.prefix.is_none() {
        changes.add(
            "The prefix of its keys follows its name".to_owned(),
            Effect::Breaking("Documents are written in another place, beside today's."),
        );
    }
}

/// Of an entity that is as it was, while its tables may not be.
pub(super) fn documents(changes: &mut Changes, old_keys: &[String], new_keys: &[String]) {
    let lost: Vec<_> = old_keys.iter().filter(|key| !new_keys.contains(key)).collect();
    if !lost.is_empty() {
        let reason = "Their keys follow the tables' fields. A mapping keeps a key through a rename.";
        changes.add(format!("Its documents lose {}", listed(&lost, "and")), Effect::Breaking(reason));
    }
}

/// The ids of secrets say nothing to a reader.
pub(super) fn extension(changes: &mut Changes, old: &Extension, new: &Extension) {
    for gone in old.secure_settings.iter().filter(|it| new.secure_settings.iter().all(|kept| kept.name != it.name)) {
        changes.add(
            format!("The secure setting {} is removed", gone.name),
            Effect::Breaking("A connector that reads it fails."),
        );
    }
    for setting in new.secure_settings.iter().filter(|it| !old.secure_settings.contains(it)) {
        changes.add(format!("The secure setting {} is added, or has another value", setting.name), Effect::NONE);
    }
    changes.settings("", old, new, |step| {
        (step.key == "deployment").then_some(Effect::Breaking("Its connectors run elsewhere."))
    });
}

pub(super) fn project(changes: &mut Changes, old: &Project, new: &Project) {
    let [before, after] = [old, new].map(|it| Project {
        entity_types: it.entity_types.clone(),
        sync_destination: it.sync_destination,
        gluesync: it.gluesync.clone(),
        ..Project::default()
    });
    changes.settings("", &before, &after, |step| match step.key {
        "syncDestination" if step.old.is_some() => Some(Effect::Breaking("Datastore data goes elsewhere.")),
        "entityTypes" if step.old.is_some() => Some(Effect::Breaking("Its definitions may no longer fit it.")),
        _ => Some(Effect::NONE),
    });
    let [before, after] = [old, new].map(|project| {
        let routes = project.endpoints.iter().flat_map(|it| {
            it.transaction_types.iter().map(move |name| format!("{it} as {} of {name}", it.role.label()))
        });
        routes.collect::<Vec<_>>()
    });
    for route in before.iter().filter(|it| !after.contains(it)) {
        changes.add(format!("{route} is removed"), Effect::Breaking("Those messages no longer flow."));
    }
    after
        .iter()
        .filter(|it| !before.contains(it))
        .for_each(|route| changes.add(format!("{route} is added"), Effect::NONE));
}
