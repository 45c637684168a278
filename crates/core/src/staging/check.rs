//! The rules that a staging model must keep. Those of its fields and keys are a table's.

use super::{Action, Handling, Parent, Staging, StagingEntity, Timeline};
use crate::diagnostic::{Code, Diagnostic, Fix, Place, Problems};
use crate::formula::Formula;
use crate::path::Path;
use crate::table::{Catalog, FIELD_LIMIT, Field, Table};
use crate::wording::{counted, intended, quoted};

impl Staging {
    /// Every problem of the model, which stands at `at` in its file.
    pub fn check(&self, at: &Path) -> Vec<Diagnostic> {
        let mut problems = Problems::at(at);
        if self.name.trim().is_empty() {
            problems.error(Code::Missing, "/name", "Give the model a name.", None);
        }
        problems.printable(&self.name, "/name");
        problems.printable(&self.schema, "/schema");
        if !self.format.encoding.is_empty() && self.format.encoding().is_none() {
            let message = "This is no encoding. Use one such as utf-8, utf-16le or windows-1252.";
            problems.error(Code::WrongValue, "/format/encoding", message, Fix::Remove);
        }
        if self.entities.is_empty() {
            problems.error(Code::EmptyContainer, "/entities", "Add an entity for each file or sheet.", None);
        }
        for (index, entity) in self.entities.iter().enumerate() {
            let (at, shape) = (at.join("entities").join(index), entity.shape());
            let mut checker = Checker { staging: self, entity, shape: &shape, problems: Problems::at(&at) };
            if self.entities[..index].iter().any(|other| other.name.eq_ignore_ascii_case(&entity.name)) {
                let message = format!("Another entity is named {}. Choose another name.", quoted(&entity.name));
                checker.problems.error(Code::DuplicateName, "/name", message, None);
            }
            checker.problems.found.extend(shape.check(&at, &Catalog::new([], None)));
            if entity.fields.len() <= FIELD_LIMIT {
                checker.entity();
            }
            problems.found.append(&mut checker.problems.found);
        }
        problems.found
    }
}

struct Checker<'a> {
    staging: &'a Staging,
    entity: &'a StagingEntity,
    shape: &'a Table,
    problems: Problems<'a>,
}

impl Checker<'_> {
    fn entity(&mut self) {
        let entity = self.entity;
        for (index, field) in entity.fields.iter().enumerate() {
            self.field(field, format_args!("/fields/{index}"));
            if field.is_virtual() {
                self.formula(Formula::of_field(&entity.fields, index), format_args!("/fields/{index}/virtual"));
            }
        }
        for (index, filter) in entity.filters.iter().enumerate() {
            self.formula(Formula::condition(filter, &entity.fields), format_args!("/filters/{index}"));
        }
        for (index, check) in entity.checks.iter().enumerate() {
            self.formula(
                Formula::condition(&check.expression, &entity.fields),
                format_args!("/checks/{index}/expression"),
            );
        }
        for (index, parent) in entity.parents.iter().enumerate() {
            self.parent(parent, format_args!("/parents/{index}"));
        }
        entity.timeline.iter().for_each(|timeline| self.timeline(timeline));
        for (index, handling) in entity.on_violation.iter().enumerate() {
            self.handling(handling, format_args!("/onViolation/{index}"));
        }
    }

    fn formula(&mut self, compiled: Result<Formula, String>, at: impl Place) {
        compiled.map_err(|why| self.problems.error(Code::Syntax, at, why, None)).ok();
    }

    fn field(&mut self, field: &Field, at: impl Place) {
        for (is_set, key) in [
            (field.default.is_some(), "default"),
            (!field.default_expression.is_empty(), "defaultExpression"),
            (field.counter.is_some(), "counter"),
            (field.uuid, "uuid"),
            (field.stamp_on_update, "stampOnUpdate"),
            (field.translation.is_some(), "translation"),
        ] {
            if is_set {
                let message = "Delivered values are never changed or filled in. Remove this, and add a computed field.";
                self.problems.error(Code::NotApplicable, format_args!("{at}/{key}"), message, Fix::Remove);
            }
        }
    }

    fn parent(&mut self, parent: &Parent, at: impl Place) {
        let from = self.shape.check_list(&parent.from, format_args!("{at}/from"), &mut self.problems);
        let Some(target) = self.staging.position(&parent.entity).map(|it| &self.staging.entities[it]) else {
            let meant = intended(&parent.entity, self.staging.entities.iter().map(|it| it.name.as_str()));
            let message = "Choose one of the model's entities as the parent.";
            return self.problems.error(Code::Dangling, format_args!("{at}/entity"), message, meant.map(Fix::set));
        };
        let (shape, names, at) = (target.shape(), parent.target_fields(target), format_args!("{at}/to"));
        if names.len() != parent.from.len() {
            let message = format!(
                "Name {} of {}, or give it such a primary key.",
                counted(parent.from.len().max(1), "field"),
                target.name
            );
            return self.problems.error(Code::Missing, at, message, None);
        }
        let sort = |field: &Field| {
            (!field.field_type.is_numeric()).then(|| (field.field_type.family(), field.field_type.is_date_and_time()))
        };
        let to = shape.check_list(names, at, &mut self.problems);
        if let Some((from, to)) =
            from.iter().zip(&to).find(|(from, to)| sort(from) != sort(to)).filter(|_| from.len() == to.len())
        {
            let message = format!(
                "{} is {} and {} is {}, so they never match. Give them one type.",
                from.name, from.field_type, to.name, to.field_type
            );
            self.problems.error(Code::WrongValue, at, message, None);
        }
    }

    fn timeline(&mut self, timeline: &Timeline) {
        if !timeline.key.is_empty() {
            self.shape.check_list(&timeline.key, "/timeline/key", &mut self.problems);
        }
        for (name, at) in [(&timeline.from, "/timeline/from"), (&timeline.to, "/timeline/to")] {
            let Some(field) = self.shape.check_name(name, at, &mut self.problems) else { continue };
            if !field.field_type.has_date() {
                let message = format!(
                    "{name} is {}. Make it a date, or use a computed field such as to_date({name}, 'DD/MM/YYYY').",
                    field.field_type
                );
                self.problems.error(Code::WrongValue, at, message, None);
            } else if field.field_type.decimals() > Some(7) {
                self.problems.error(Code::Limit, at, "A timeline has a limit of 7 decimals of a second.", None);
            }
        }
        if timeline.from == timeline.to && !timeline.to.is_empty() {
            self.problems.error(Code::WrongValue, "/timeline/to", "The start and the end are two fields.", None);
        }
    }

    fn handling(&mut self, Handling { rule, of, action, .. }: &Handling, at: impl Place) {
        if let Some(rule) = rule.filter(|rule| !Handling::RULES.contains(rule)) {
            let message = format!("No action or threshold can be set for {}.", rule.name());
            self.problems.error(Code::NotApplicable, format_args!("{at}/rule"), message, None);
        }
        let named =
            self.entity.checks.iter().map(|it| &it.name).chain(self.entity.unique_keys.iter().map(|it| &it.name));
        let is_field = !of.is_empty() && !named.into_iter().any(|name| name == of);
        is_field.then(|| self.shape.check_name(of, format_args!("{at}/of"), &mut self.problems));
        let why = match rule.filter(|&rule| !action.suits(rule)) {
            Some(rule) => format!("{} does not apply to {}", action.label(), rule.name()),
            None if *action == Action::EmptyColumn && self.shape.is_mandatory(of) => format!("{of} is mandatory"),
            None => return,
        };
        self.problems.warn(
            Code::NotApplicable,
            format_args!("{at}/action"),
            format!("{why}, so the row is skipped instead."),
            Fix::Remove,
        );
    }
}
