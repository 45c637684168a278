//! Changes to a model that its data suggests, and that the user can take with one click.

use serde::{Deserialize, Serialize};

use super::{Parent, Staging, StagingEntity, Timeline};
use crate::project::unused_name;
use crate::sql::Dialect;
use crate::table::{Field, FieldType, Fielded, Key, name_in_expression};
use crate::value::{DatePattern, Time};
use crate::wording::listed;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub entity: String,
    pub sentence: String,
    /// To choose one from.
    pub repairs: Vec<Repair>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repair {
    /// A computed field takes over from `source`, which stays as the text that was delivered.
    Convert {
        source: String,
        to: FieldType,
        formula: String,
    },
    /// A computed field becomes the end of the timeline.
    EndLater {
        source: String,
        formula: String,
    },
    Retype {
        field: String,
        to: FieldType,
    },
    Key(Vec<String>),
    Timeline(Timeline),
    Parent(Parent),
}

impl Repair {
    pub fn label(&self) -> String {
        match self {
            Self::Convert { formula, .. } | Self::EndLater { formula, .. } => format!("Compute {formula}"),
            Self::Retype { to, .. } => format!("Make it {to}, and report the others"),
            Self::Key(_) => "Add the key".to_owned(),
            Self::Timeline(_) => "Add the timeline".to_owned(),
            Self::Parent(_) => "Add the parent".to_owned(),
        }
    }

    /// The last day of all stands for no end, and has no day after it.
    pub(super) fn ending_later(source: &Field) -> Self {
        let name = name_in_expression(&source.name, Dialect::Standard);
        let date = if source.field_type == FieldType::Date { name } else { format!("cast({name} AS date)") };
        Self::EndLater { source: source.name.clone(), formula: format!("add_days(nullif({date}, '9999-12-31'), 1)") }
    }
}

impl Suggestion {
    /// For a column whose values are dates by each of `patterns`.
    pub(super) fn to_read_dates(entity: &str, field: &str, patterns: &[&DatePattern]) -> Option<Self> {
        let repair = |pattern: &&DatePattern| {
            let (function, to) = if pattern.has_clock() {
                ("to_timestamp", FieldType::Timestamp(None))
            } else {
                ("to_date", FieldType::Date)
            };
            let formula = format!(
                "{function}({}, {})",
                name_in_expression(field, Dialect::Standard),
                text_literal(&pattern.written)
            );
            Repair::Convert { source: field.to_owned(), to, formula }
        };
        let written: Vec<&str> = patterns.iter().map(|pattern| pattern.written.as_str()).collect();
        let century = if written.first()?.contains("YYYY") { "" } else { " YY is read as 1969 to 2068." };
        let sentence = format!("{field} has dates written {}, not as ISO 8601.{century}", listed(&written, "or"));
        Some(Self { entity: entity.to_owned(), sentence, repairs: patterns.iter().map(repair).collect() })
    }
}

pub(super) fn text_literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

impl Staging {
    /// None if what the repair is for is gone.
    pub fn repair(&mut self, entity: &str, repair: &Repair) -> Option<()> {
        self.change_entity(self.position(entity)?, |entity| entity.repair(repair))?
    }
}

impl StagingEntity {
    fn repair(&mut self, repair: &Repair) -> Option<()> {
        match repair {
            Repair::Convert { source, to, formula } => {
                let position = self.position(source)?;
                let mut computed =
                    self.computed(&format!("{source}_{}", if to.has_date() { "date" } else { "value" }), *to, formula);
                let delivered = &mut self.fields[position];
                if delivered.field_type.has_date() {
                    delivered.field_type = FieldType::Text;
                    (computed.mandatory, computed.allowed_values) =
                        (std::mem::take(&mut delivered.mandatory), std::mem::take(&mut delivered.allowed_values));
                    self.rename_references(source, &computed.name);
                }
                self.fields.insert(position + 1, computed);
            }
            Repair::EndLater { source, formula } => {
                let (position, computed) =
                    (self.position(source)?, self.computed(&format!("{source}_exclusive"), FieldType::Date, formula));
                self.timeline.as_mut()?.to.clone_from(&computed.name);
                self.fields.insert(position + 1, computed);
            }
            Repair::Retype { field, to } => self.position(field).map(|position| self.fields[position].retype(*to))?,
            Repair::Key(fields) if self.primary_key.is_empty() => self.primary_key.clone_from(fields),
            Repair::Key(fields) => self.unique_keys.push(Key { name: String::new(), fields: fields.clone() }),
            Repair::Timeline(timeline) => self.timeline = Some(timeline.clone()),
            Repair::Parent(parent) => self.parents.push(parent.clone()),
        }
        Some(())
    }

    /// A computed field with a name that is free.
    fn computed(&self, wish: &str, field_type: FieldType, formula: &str) -> Field {
        let name = unused_name(wish, |name| self.fields.iter().any(|field| field.name.eq_ignore_ascii_case(name)));
        Field { formula: formula.to_owned(), ..Field::new(&name, field_type) }
    }
}

/// Counts how many of a column's first values are dates by each pattern that one of them has.
#[derive(Debug, Clone, Default)]
pub(super) struct PatternVotes {
    votes: Vec<(DatePattern, u32)>,
    seen: u32,
}

impl PatternVotes {
    /// Where the value has been `read` already, a pattern must agree with that.
    pub fn observe(&mut self, text: &str, read: Option<Time>) {
        if self.seen >= 2000 {
            return;
        }
        self.seen += 1;
        if self.votes.is_empty() && self.seen <= 5 && text.len() <= 40 && text.contains(char::is_numeric) {
            self.votes = DatePattern::fitting(text).into_iter().map(|pattern| (pattern, 0)).collect();
        }
        self.votes.iter_mut().for_each(|(pattern, votes)| {
            *votes += u32::from(pattern.read(text).is_some_and(|time| read.is_none_or(|it| it == time)))
        });
    }

    /// Those that read the most values, if that is most of them and the spelling is not ISO's.
    pub fn winners(&self) -> Vec<&DatePattern> {
        let most = self.votes.iter().map(|&(_, votes)| votes).max().filter(|most| most * 2 > self.seen);
        let winners = self
            .votes
            .iter()
            .filter(|(pattern, votes)| Some(*votes) == most && !pattern.written.starts_with("YYYY-MM-DD"));
        winners.map(|(pattern, _)| pattern).collect()
    }
}
