//! The case styles that names are written in.

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Style {
    Pascal,
    Camel,
    Snake,
}

impl Style {
    /// The one that most of `names` have.
    pub fn prevailing(names: &[&str]) -> Self {
        let count = |style: &Self| names.iter().filter(|name| style.fits(name)).count();
        [Self::Snake, Self::Camel, Self::Pascal].into_iter().max_by_key(count).unwrap_or(Self::Pascal)
    }

    pub fn fits(self, name: &str) -> bool {
        match self {
            Self::Pascal => !name.contains(['_', '-']) && !name.starts_with(char::is_lowercase),
            Self::Camel => !name.contains(['_', '-']) && !name.starts_with(char::is_uppercase),
            Self::Snake => !name.contains('-') && !name.contains(char::is_uppercase),
        }
    }

    pub fn apply(self, name: &str) -> String {
        match self {
            Self::Pascal => name.to_upper_camel_case(),
            Self::Camel => name.to_lower_camel_case(),
            Self::Snake => name.to_snake_case(),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Pascal => "PascalCase",
            Self::Camel => "camelCase",
            Self::Snake => "snake_case",
        }
    }
}
