//! The rules that a definition must keep.

use rustc_hash::FxHashSet;

use super::naming::Style;
use super::{Control, Definition, EntityType, FormControl, Library, Property, is_same_type};
use crate::diagnostic::{Code, Diagnostic, Fix, Place, Problems};
use crate::path::Path;
use crate::table::FieldType;
use crate::tabular::folded;
use crate::wording::{intended, listed, quoted};

impl Definition {
    /// Every problem of the definition, which stands at `at` in its file.
    pub fn check(&self, at: &Path, library: &Library<'_>) -> Vec<Diagnostic> {
        let mut checker =
            Checker { definition: self, library, entity_type: library.type_of(self), problems: Problems::at(at) };
        checker.names();
        checker.typed(&self.entity_type, &self.sub_type, "");
        for (index, property) in self.properties.iter().enumerate() {
            checker.property(property, format_args!("/properties/{index}"));
        }
        for (index, key) in self.foreign_keys.iter().enumerate() {
            checker.typed(&key.entity_type, &key.sub_type, format_args!("/foreignKeys/{index}"));
        }
        checker.lists();
        checker.transaction_types();
        checker.problems.found
    }

    /// The errors of changing what was fixed when the definition was `saved`.
    pub fn check_against(&self, saved: &Self) -> Vec<Diagnostic> {
        let fixed = [
            ("entityType", "entity type", is_same_type(&self.entity_type, &saved.entity_type), &saved.entity_type),
            ("subType", "sub-type", self.sub_type == saved.sub_type, &saved.sub_type),
        ];
        let changed = fixed.into_iter().filter(|(_, _, is_kept, _)| !is_kept).map(|(key, what, _, old)| {
            let message = format!(
                "The {what} cannot change once it is saved. Put it back, or make this a definition of its own."
            );
            Diagnostic::error(Code::Fixed, Path::from([key]), message).with_fix(if old.is_empty() {
                Fix::Remove
            } else {
                Fix::set(&**old)
            })
        });
        changed.collect()
    }
}

struct Checker<'a> {
    definition: &'a Definition,
    library: &'a Library<'a>,
    entity_type: Option<&'a EntityType>,
    problems: Problems<'a>,
}

/// A name that the definition has.
struct Name<'a> {
    text: &'a str,
    pointer: String,
    /// Whether the user chose it, rather than the common model.
    is_own: bool,
    /// What it must be unique among.
    scope: &'static str,
}

impl<'a> Checker<'a> {
    fn all_names(&self) -> Vec<Name<'a>> {
        let it = self.definition;
        let name = |text: &'a String, pointer, is_own, scope| Name { text, pointer, is_own, scope };
        let mut names = vec![name(&it.name, "/name".to_owned(), true, "")];
        names.extend(
            (0..)
                .zip(&it.properties)
                .map(|(at, it)| name(&it.name, format!("/properties/{at}/name"), it.custom, "property")),
        );
        names.extend(
            (0..)
                .zip(&it.foreign_keys)
                .map(|(at, it)| name(&it.name, format!("/foreignKeys/{at}/name"), true, "property")),
        );
        names.extend(
            (0..)
                .zip(&it.extra_primary_keys)
                .map(|(at, it)| name(it, format!("/extraPrimaryKeys/{at}"), true, "property")),
        );
        names.extend(
            (0..).zip(&it.lists).map(|(at, it)| name(&it.name, format!("/lists/{at}/name"), false, "property")),
        );
        names.extend(
            (0..)
                .zip(&it.transaction_types)
                .map(|(at, it)| name(it, format!("/transactionTypes/{at}"), true, "transaction type")),
        );
        names
    }

    fn names(&mut self) {
        let names = self.all_names();
        let (style, mut seen) =
            (Style::prevailing(&names.iter().map(|name| name.text).collect::<Vec<_>>()), FxHashSet::default());
        for Name { text, pointer, is_own, scope } in names {
            let (at, restyled) = (pointer.as_str(), || Fix::set(style.apply(text)));
            if text.trim().is_empty() {
                self.problems.error(
                    Code::Missing,
                    at,
                    if is_own { "Give this a name." } else { "Choose a property." },
                    None,
                );
            } else if text.contains(|it: char| it.is_whitespace() || it.is_control()) {
                self.problems.error(
                    Code::WrongValue,
                    at,
                    format!("A name takes no spaces, and {} has some.", quoted(text)),
                    restyled(),
                );
            } else if !seen.insert((scope, text.to_lowercase())) {
                self.problems.error(
                    Code::DuplicateName,
                    at,
                    format!("There is another {scope} named {}.", quoted(text)),
                    None,
                );
            } else if is_own && !style.fits(text) {
                self.problems.hint(
                    Code::Naming,
                    at,
                    format!("{text} is not in {}, as the other names are.", style.label()),
                    restyled(),
                );
            }
        }
    }

    /// The entity type and sub-type of the definition, or of a foreign key.
    fn typed(&mut self, name: &str, sub_type: &str, at: impl Place) {
        let (at_type, at) = (format_args!("{at}/entityType"), format_args!("{at}/subType"));
        let known = if sub_type.is_empty() { Vec::new() } else { self.library.sub_types(name, &self.definition.name) };
        let stem = |name: &str| folded(name).trim_end_matches('s').to_owned();
        let alike = known.iter().copied().find(|it| stem(it) == stem(sub_type));
        let near_miss =
            alike.or_else(|| intended(sub_type, known.iter().copied())).filter(|_| !known.contains(&sub_type));
        match (self.library.common_model.get(name), near_miss) {
            (None, _) if name.is_empty() => self.problems.error(Code::Missing, at_type, "Choose an entity type.", None),
            (None, _) => {
                let message = format!(
                    "There is no entity type {}. Choose another, or add it to the project's own.",
                    quoted(name)
                );
                self.problems.error(
                    Code::Dangling,
                    at_type,
                    message,
                    intended(name, self.library.common_model.names()).map(Fix::set),
                );
            }
            _ if sub_type.is_empty() => {}
            (Some(of), _) if !of.takes_sub_types => {
                self.problems.error(Code::NotApplicable, at, format!("{} takes no sub-type.", of.name), Fix::Remove);
            }
            _ if sub_type.contains(char::is_whitespace) => {
                self.problems.error(
                    Code::WrongValue,
                    at,
                    "A sub-type takes no spaces.",
                    Fix::set(Style::Pascal.apply(sub_type)),
                );
            }
            (_, Some(meant)) => {
                let message =
                    format!("Sub-types are exact, so {} would be a second one beside \"{meant}\".", quoted(sub_type));
                self.problems.warn(Code::NearMiss, at, message, Fix::set(meant));
            }
            _ => {}
        }
    }

    fn property(&mut self, property: &Property, at: impl Place) {
        let (name, field_type) = (&property.name, property.type_in(self.entity_type));
        match (self.entity_type, property.central(self.entity_type)) {
            (Some(of), None) if !property.custom && !name.is_empty() => {
                let message =
                    format!("{} has no central property {}. Choose one, or switch on Custom.", of.name, quoted(name));
                match intended(name, of.properties.iter().map(|it| it.name.as_str())) {
                    Some(meant) => {
                        self.problems.error(Code::Dangling, format_args!("{at}/name"), message, Fix::set(meant));
                    }
                    None => self.problems.error(Code::Dangling, format_args!("{at}/custom"), message, Fix::set(true)),
                }
            }
            (_, Some(_)) if property.field_type.is_some_and(|written| written != field_type) => {
                let message =
                    format!("The central property {name} is {field_type}. Only a custom one has a type of its own.");
                self.problems.error(Code::NotApplicable, format_args!("{at}/type"), message, Fix::Remove);
            }
            _ if matches!(field_type, FieldType::Decimal(Some(_))) => {
                self.problems.error(
                    Code::WrongValue,
                    format_args!("{at}/type"),
                    "A number in a message has no length.",
                    Fix::set("decimal"),
                );
            }
            _ => {}
        }
        property.form.iter().for_each(|form| self.form(form, field_type, format_args!("{at}/form")));
    }

    fn form(&mut self, form: &FormControl, field_type: FieldType, at: impl Place) {
        if !form.control.suits(field_type) {
            let (usual, message) =
                (Control::usual_for(field_type), format!("This control cannot give a value of the type {field_type}."));
            self.problems.error(Code::WrongValue, format_args!("{at}/control"), message, Fix::set(<&str>::from(usual)));
        }
        if form.control == Control::Select && form.options.is_empty() {
            self.problems.error(Code::Missing, format_args!("{at}/options"), "List what the drop-down offers.", None);
        }
        let any = FormControl::default();
        let options = form.options.iter().map(|option| ("options", &any, option));
        for (key, form, value) in options.chain(form.default.iter().map(|it| ("default", form, it))) {
            if let Err(misfit) = form.read(field_type, value.as_str()) {
                self.problems.error(
                    Code::WrongValue,
                    format_args!("{at}/{key}"),
                    format!("For this property, {misfit}."),
                    None,
                );
            }
        }
    }

    fn lists(&mut self) {
        let Some(of) = self.entity_type else { return };
        for (index, list) in self.definition.lists.iter().enumerate().filter(|(_, list)| !list.name.is_empty()) {
            let (at_name, at) = (format_args!("/lists/{index}/name"), format_args!("/lists/{index}/definition"));
            let lists: Vec<&str> = of.lists.iter().map(|it| it.name.as_str()).collect();
            match (of.list(&list.name), self.library.get(&list.definition)) {
                (None, _) => {
                    let has = if lists.is_empty() { "none".to_owned() } else { listed(&lists, "and") };
                    let message = format!("{} has no list {}. It has {has}.", of.name, quoted(&list.name));
                    self.problems.error(Code::Dangling, at_name, message, intended(&list.name, lists).map(Fix::set));
                }
                _ if list.definition.is_empty() => {
                    self.problems.error(Code::Missing, at, "Choose the definition of the items.", None);
                }
                (_, None) => {
                    let message = format!(
                        "The project has no definition {}, so the items are not checked.",
                        quoted(&list.definition)
                    );
                    self.problems.warn(Code::Dangling, at, message, None);
                }
                (Some(wanted), Some(item)) if !item.is_of(&wanted.entity_type, "") => {
                    let message = format!(
                        "{} holds {}, but {} is of {}.",
                        list.name, wanted.entity_type, item.name, item.entity_type
                    );
                    self.problems.error(Code::WrongValue, at, message, None);
                }
                _ => {}
            }
        }
        if let Err(why) = self.definition.message_schema(self.library) {
            self.problems.error(Code::Limit, "/lists", why, None);
        }
    }

    fn transaction_types(&mut self) {
        if !self.definition.is_complete() {
            let message = format!(
                "Incomplete: give {} a transaction type. Until then it can be saved, but no endpoint can use it.",
                self.definition.name
            );
            let first = serde_json::json!([Style::Pascal.apply(&format!("Save {}", self.definition.name))]);
            self.problems.warn(Code::Incomplete, "/transactionTypes", message, Fix::set(first));
        }
        for (index, name) in self.definition.transaction_types.iter().enumerate() {
            if let Some(message) = self.library.one_sided(name) {
                self.problems.warn(Code::Unrouted, format_args!("/transactionTypes/{index}"), message, None);
            }
        }
    }
}
