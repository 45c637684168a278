//! What follows from a broken rule: for the row, and for the delivery.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::StagingEntity;
use crate::report::Rule;
use crate::text::is_default;

/// The action and the threshold of some of an entity's rules. Each rule that it covers is counted on its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Handling {
    /// Without one, rules of any kind.
    #[serde(skip_serializing_if = "is_default")]
    pub rule: Option<Rule>,
    /// A field that the rule is about, or the name of a check or a key. Without one, any.
    #[serde(skip_serializing_if = "is_default")]
    pub of: String,
    #[serde(skip_serializing_if = "is_default")]
    pub action: Action,
    /// More violations than this refuse the delivery.
    #[serde(skip_serializing_if = "is_default")]
    pub threshold: u32,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    #[default]
    SkipRow,
    EmptyColumn,
    None,
}

impl Handling {
    /// The kinds of rule that can be given one.
    pub const RULES: [Rule; 13] = [
        Rule::Type,
        Rule::Length,
        Rule::Mandatory,
        Rule::AllowedValues,
        Rule::Check,
        Rule::PrimaryKey,
        Rule::UniqueKey,
        Rule::ParentExists,
        Rule::ChildExists,
        Rule::TimelineOrder,
        Rule::TimelineOverlap,
        Rule::TimelineGap,
        Rule::Syntax,
    ];
}

impl Action {
    pub fn label(self) -> &'static str {
        match self {
            Self::SkipRow => "Skip row",
            Self::EmptyColumn => "Empty the column",
            Self::None => "No action",
        }
    }

    /// A row that cannot be split into its cells has nothing to keep, and emptying mends no key or period.
    pub fn suits(self, rule: Rule) -> bool {
        match self {
            Self::SkipRow => true,
            Self::None => !matches!(rule, Rule::Syntax | Rule::Nested),
            Self::EmptyColumn => {
                matches!(
                    rule,
                    Rule::Type
                        | Rule::Length
                        | Rule::AllowedValues
                        | Rule::Check
                        | Rule::UniqueKey
                        | Rule::ParentExists
                )
            }
        }
    }
}

impl StagingEntity {
    /// The most specific for a rule with this `name` on these fields, and the last among equals. A gap is only a finding
    /// unless one names that rule, and nested data is always refused.
    pub(super) fn handling(&self, rule: Rule, name: &str, fields: &[usize]) -> Option<&Handling> {
        let rank = |handling: &&Handling| match handling.of.as_str() {
            "" => Some(0),
            of if of == name => Some(2),
            of => fields.iter().any(|&field| self.fields[field].name == of).then_some(1),
        };
        let is_for_rule =
            |it: &&Handling| it.rule.map_or(!matches!(rule, Rule::TimelineGap | Rule::Nested), |own| own == rule);
        let fitting = self.on_violation.iter().filter(is_for_rule).filter(|it| rank(it).is_some());
        fitting.max_by_key(|it| (rank(it), it.rule.is_some()))
    }

    /// Adds `handling`, in the place of any that is for the same rules.
    pub fn handle(&mut self, handling: Handling) {
        self.on_violation.retain(|it| (it.rule, &it.of) != (handling.rule, &handling.of));
        self.on_violation.push(handling);
    }
}
