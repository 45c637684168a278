//! The publishers and subscribers of systems, and the rules for what a project holds beside its definitions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{EntityType, Library};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::path::Path;
use crate::text::is_default;
use crate::wording::{intended, quoted};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    pub system: String,
    pub name: String,
    pub role: Role,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transaction_types: Vec<String>,
    /// The host type extension that it runs in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extension: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Publisher,
    Subscriber,
}

impl Role {
    pub fn label(self) -> &'static str {
        match self {
            Self::Publisher => "publisher",
            Self::Subscriber => "subscriber",
        }
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} › {}", self.system, self.name)
    }
}

impl<'a> Library<'a> {
    pub fn endpoints_of(&self, transaction_type: &str, role: Role) -> impl Iterator<Item = &'a Endpoint> {
        self.endpoints
            .iter()
            .filter(move |it| it.role == role && it.transaction_types.iter().any(|own| own == transaction_type))
    }

    /// The sentence on a transaction type that has endpoints of one role only.
    pub fn one_sided(&self, transaction_type: &str) -> Option<String> {
        match [Role::Publisher, Role::Subscriber].map(|role| self.endpoints_of(transaction_type, role).next().is_some())
        {
            [true, false] => Some(format!("{transaction_type} has a publisher, but no subscriber.")),
            [false, true] => Some(format!("{transaction_type} has a subscriber, but no publisher.")),
            _ => None,
        }
    }
}

/// The problems of the endpoints and of the project's own entity types. They are warnings, since neither has a draft.
pub fn check_settings(library: &Library<'_>, own_types: &[EntityType], extensions: &[&str]) -> Vec<Diagnostic> {
    let (mut problems, known) = (Vec::new(), library.transaction_types());
    let mut warn = |is_wrong: bool, code, pointer: String, message: String, fix: Option<&str>| {
        problems.extend(
            is_wrong
                .then(|| Diagnostic::warning(code, Path::from_pointer(&pointer), message).with_fix(fix.map(Fix::set))),
        );
    };
    for (index, endpoint) in library.endpoints.iter().enumerate() {
        let Endpoint { system, name, extension, .. } = endpoint;
        let at = |key: &str| format!("/endpoints/{index}/{key}");
        warn(system.trim().is_empty(), Code::Missing, at("system"), "Name the endpoint's system.".to_owned(), None);
        warn(name.trim().is_empty(), Code::Missing, at("name"), "Give the endpoint a name.".to_owned(), None);
        let is_taken = !name.is_empty()
            && library.endpoints[..index].iter().any(|other| other.system == *system && other.name == *name);
        warn(is_taken, Code::DuplicateName, at("name"), format!("There is another endpoint {endpoint}."), None);
        let is_dangling = !extension.is_empty() && !extensions.contains(&extension.as_str());
        warn(
            is_dangling,
            Code::Dangling,
            at("extension"),
            format!("There is no extension {}.", quoted(extension)),
            None,
        );
        for (position, name) in
            endpoint.transaction_types.iter().enumerate().filter(|(_, name)| !known.contains(&name.as_str()))
        {
            let message =
                format!("No definition has the transaction type {}, so {endpoint} cannot use it.", quoted(name));
            warn(
                true,
                Code::Dangling,
                at(&format!("transactionTypes/{position}")),
                message,
                intended(name, known.iter().copied()),
            );
        }
    }
    for (index, own) in own_types.iter().enumerate() {
        warn(
            own.name.trim().is_empty(),
            Code::Missing,
            format!("/entityTypes/{index}/name"),
            "Give the entity type a name.".to_owned(),
            None,
        );
        let references = own.properties.iter().enumerate().filter(|(_, it)| !it.references.is_empty());
        let references = references.map(|(position, it)| (format!("properties/{position}/references"), &it.references));
        let lists = own
            .lists
            .iter()
            .enumerate()
            .map(|(position, it)| (format!("lists/{position}/entityType"), &it.entity_type));
        for (place, name) in references.chain(lists).filter(|(_, name)| library.common_model.get(name).is_none()) {
            let (message, meant) =
                (format!("There is no entity type {}.", quoted(name)), intended(name, library.common_model.names()));
            warn(true, Code::Dangling, format!("/entityTypes/{index}/{place}"), message, meant);
        }
    }
    problems
}
