//! Changes to a model that its data suggests, and that the user can take with one click.

use serde::{Deserialize, Serialize};

use super::sampling::{EXAMPLES, Examples};
use super::{Parent, Staging, StagingEntity, Timeline};
use crate::project::unused_name;
use crate::sql::Dialect;
use crate::table::{Field, FieldType, Fielded, Key, name_in_expression};
use crate::value::DatePattern;
use crate::wording::{counted, excerpt, listed};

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
    /// With the words that are to stand for no value.
    Retype {
        field: String,
        to: FieldType,
        empty_values: Vec<String>,
    },
    Key(Vec<String>),
    Timeline(Timeline),
    Parent(Parent),
}

impl Repair {
    pub fn label(&self) -> String {
        match self {
            Self::Convert { formula, .. } | Self::EndLater { formula, .. } => format!("Compute {formula}"),
            Self::Retype { to, empty_values, .. } if empty_values.is_empty() => {
                format!("Make it {to}, and report the others")
            }
            Self::Retype { to, empty_values, .. } => {
                format!("Read it as {to}, with {} for empty", listed(empty_values, "or"))
            }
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
    /// For a column of the type `to`, but for some `odd` values.
    pub(super) fn near_miss(entity: &str, field: &Field, to: FieldType, odd: &Examples) -> Option<Self> {
        let (count, examples) = (odd.count, &odd.first);
        let sentence = format!(
            "{} is {}, but for {} such as {}",
            field.name,
            to.name(),
            counted(count, "value"),
            excerpt(examples.first()?)
        );
        let retype = |empty_values: &[String]| Repair::Retype {
            field: field.name.clone(),
            to,
            empty_values: empty_values.to_vec(),
        };
        let are_placeholders =
            examples.len() < EXAMPLES && examples.iter().all(|it| it.len() <= 20 && !it.contains(char::is_numeric));
        let repairs: Vec<_> =
            [are_placeholders.then(|| retype(examples)), (field.field_type != to).then(|| retype(&[]))]
                .into_iter()
                .flatten()
                .collect();
        (!repairs.is_empty()).then(|| Self { entity: entity.to_owned(), sentence, repairs })
    }

    /// For a column whose values are dates by each of `patterns`.
    pub(super) fn to_read_dates(entity: &str, field: &str, patterns: &[&DatePattern], are_read: bool) -> Option<Self> {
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
        let advice = if are_read {
            " They are read as they are. A computed field would hold the supplier to this spelling."
        } else {
            ""
        };
        let century = if written.first()?.contains("YYYY") { "" } else { " YY is read as 1969 to 2068." };
        let sentence =
            format!("{field} has dates written {}, not as ISO 8601.{century}{advice}", listed(&written, "or"));
        Some(Self { entity: entity.to_owned(), sentence, repairs: patterns.iter().map(repair).collect() })
    }
}

fn text_literal(text: &str) -> String {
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
                let (position, computed) =
                    (self.position(source)?, self.computed(&format!("{source}_date"), *to, formula));
                let delivered = &mut self.fields[position];
                let (mandatory, allowed_values) =
                    (std::mem::take(&mut delivered.mandatory), std::mem::take(&mut delivered.allowed_values));
                if std::mem::replace(&mut delivered.field_type, FieldType::Text).has_date() {
                    self.rename_references(source, &computed.name);
                }
                self.fields.insert(position + 1, Field { mandatory, allowed_values, ..computed });
            }
            Repair::EndLater { source, formula } => {
                let (position, computed) =
                    (self.position(source)?, self.computed(&format!("{source}_exclusive"), FieldType::Date, formula));
                self.timeline.as_mut()?.to.clone_from(&computed.name);
                self.fields.insert(position + 1, computed);
            }
            Repair::Retype { field, to, empty_values } => {
                let field = self.fields.iter_mut().find(|it| it.name == *field)?;
                // As text, the column was never empty.
                field.mandatory &= empty_values.is_empty() || field.field_type == *to;
                field.retype(*to);
                let new: Vec<_> = empty_values.iter().filter(|it| !self.empty_values.contains(it)).cloned().collect();
                self.empty_values.extend(new);
            }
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
