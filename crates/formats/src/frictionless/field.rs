//! One field of a table schema: its type and its constraints.

use schemawright_core::literal::Literal;
use schemawright_core::sql::Dialect;
use schemawright_core::staging::StagingEntity;
use schemawright_core::table::{Check, Family, Field, FieldType, Key, boolean, name_in_expression};
use schemawright_core::tabular::{DecimalMark, Format};
use schemawright_core::value::{DateOrder, Moment};
use schemawright_core::wording::excerpt;
use serde_json::Value;

use super::read::{Reader, description, labelled, missing_values, plain};
use super::{BOUNDS, OWN_TYPE, type_name, widest};
use crate::sql;

/// 2031-04-25 14:30:59, in the parts of a `strptime` pattern.
const MOMENT: [(&str, &str); 13] = [
    ("%Y", "2031"),
    ("%m", "04"),
    ("%d", "25"),
    ("%b", "Apr"),
    ("%B", "April"),
    ("%H", "14"),
    ("%I", "02"),
    ("%p", "PM"),
    ("%M", "30"),
    ("%S", "59"),
    ("%f", "5"),
    ("%z", "+0000"),
    ("%Z", "UTC"),
];

impl Reader {
    pub(super) fn field(&mut self, entity: &mut StagingEntity, written: &Value, schema: &Value) {
        let name = written["name"].as_str().unwrap_or_default();
        let mut field =
            Field { description: description(written).unwrap_or_default(), ..Field::new(name, FieldType::Text) };
        let order = self.field_type(&mut field, written);
        let field_type = field.field_type;
        let value = |it: &str| order.and_then(|order| Moment::in_iso_order(it, order)).unwrap_or_else(|| it.to_owned());
        let mut allowed: Vec<Literal> =
            labelled(&written["categories"]).iter().map(|it| field_type.literal(it)).collect();
        for (constraint, bound) in written["constraints"].as_object().into_iter().flatten() {
            match (constraint.as_str(), BOUNDS.iter().find(|(name, ..)| name == constraint)) {
                ("required", _) => field.mandatory = bound == true,
                ("unique", _) => entity
                    .unique_keys
                    .extend((bound == true).then(|| Key { name: String::new(), fields: vec![name.to_owned()] })),
                ("enum", _) => allowed = labelled(bound).iter().map(|it| field_type.literal(&value(it))).collect(),
                ("maxLength", _) if field.field_type == FieldType::Text && length(bound).is_some() => {
                    field.field_type = field_type.with_length(length(bound));
                }
                _ if is_implied(field_type, constraint, bound) => {}
                (_, Some(&(_, is_of_length, operator))) if is_of_length == (field_type.family() == Family::Text) => {
                    let (name, bound) = (name_in_expression(name, Dialect::Standard), value(&plain(bound)));
                    let (subject, of) =
                        if is_of_length { (format!("length({name})"), FieldType::BIGINT) } else { (name, field_type) };
                    let bound = sql::constant(
                        if of.is_numeric() { FieldType::Decimal(None) } else { of },
                        &bound,
                        Dialect::Standard,
                    );
                    entity.checks.push(Check {
                        name: format!("{}_{constraint}", field.name),
                        expression: format!("{subject} {} {bound}", operator.symbol()),
                    });
                }
                _ => self
                    .remarks
                    .skip(format!("The constraint {constraint} {} is not checked", excerpt(&plain(bound))), name),
            }
        }
        if !allowed.is_empty() {
            field.allowed_values = allowed;
        }
        let (shared, is_text) = (missing_values(schema).unwrap_or_default(), field_type.family() == Family::Text);
        let own = missing_values(written).unwrap_or_else(|| shared.clone());
        entity.empty_values_in_text |= is_text && !own.is_empty();
        if own != shared && (!is_text || entity.empty_values_in_text) {
            self.remarks.approximate("A field's own missing values are those of its whole entity", name);
            entity.empty_values.extend(own.into_iter().filter(|it| !shared.contains(it)));
        }
        entity.fields.push(field);
    }

    /// Returns the order in which its dates are written.
    fn field_type(&mut self, field: &mut Field, written: &Value) -> Option<DateOrder> {
        let (name, format) =
            (written["type"].as_str().unwrap_or("string"), written["format"].as_str().unwrap_or("default"));
        let own = written[OWN_TYPE].as_str().and_then(|it| it.parse().ok()).filter(|&it| type_name(it).0 == name);
        let (place, order) = (field.name.clone(), order_of(format));
        field.field_type = own.or(widest(name, format)).unwrap_or_else(|| {
            let near = match name {
                "year" => FieldType::INTEGER,
                "object" | "array" | "geojson" => FieldType::Json,
                _ => FieldType::Text,
            };
            self.remarks.approximate(format!("{name} is read as {near}"), &place);
            near
        });
        let words = [("trueValues", ["true", "True", "TRUE", "1"]), ("falseValues", ["false", "False", "FALSE", "0"])]
            .map(|(key, usual)| written.get(key).map_or_else(|| usual.map(str::to_owned).into(), labelled));
        let decimal = match (written["decimalChar"].as_str(), written["groupChar"].as_str()) {
            (Some(","), _) | (None, Some(".")) => Some(DecimalMark::Comma),
            (None, None) => None,
            _ => Some(DecimalMark::Point),
        };
        self.pin(&Format { decimal, dates: order, ..Format::default() }, &place);
        match field.field_type.family() {
            Family::Boolean
                if [true, false]
                    .iter()
                    .zip(&words)
                    .any(|(&meant, words)| words.iter().any(|it| boolean(it) != Some(meant))) =>
            {
                (field.field_type, field.allowed_values) =
                    (FieldType::Text, words.concat().into_iter().map(Literal::Text).collect());
                self.remarks
                    .approximate("A boolean with words of its own is read as text that has those words", &place);
            }
            Family::Time if format.contains('%') && !is_readable(field.field_type, format, order) => {
                field.field_type = FieldType::Text;
                self.remarks.approximate(
                    format!("{format} is read as text; a computed field with to_date can convert it"),
                    &place,
                );
            }
            Family::Boolean | Family::Time if format != "any" => {
                self.remarks.approximate(
                    "Dates, times and booleans pass in every usual spelling, not only in the schema's",
                    &place,
                );
            }
            Family::Text if name == "string" && format != "default" => {
                self.remarks.skip(format!("The format {format} is not checked"), &place);
            }
            _ if written["bareNumber"] == false => {
                self.remarks.skip("bareNumber: a number with a currency or a unit is refused", &place);
            }
            Family::Decimal if decimal.is_none() && own.is_none() => {
                self.remarks.approximate("The decimal mark is told from each file, unless the model pins it", &place);
            }
            _ => {}
        }
        order
    }
}

/// Whether the field's type already has this bound.
fn is_implied(field_type: FieldType, constraint: &str, bound: &Value) -> bool {
    super::write::bounds_of(field_type).iter().any(|(own, value)| *own == constraint && value == bound)
}

fn length(bound: &Value) -> Option<u32> {
    plain(bound).trim_end_matches(".0").parse().ok().filter(|&it| it > 0)
}

fn order_of(pattern: &str) -> Option<DateOrder> {
    let (day, month, year) = (pattern.find("%d")?, pattern.find("%m")?, pattern.find("%Y")?);
    (year > day).then_some(if day < month { DateOrder::DayFirst } else { DateOrder::MonthFirst })
}

/// Whether a moment that is written by `pattern` is read rightly.
fn is_readable(field_type: FieldType, pattern: &str, order: Option<DateOrder>) -> bool {
    let written = MOMENT
        .iter()
        .fold(pattern.trim_start_matches("fmt:").to_owned(), |text, (part, value)| text.replace(part, value));
    let written = order.and_then(|order| Moment::in_iso_order(&written, order)).unwrap_or(written);
    field_type.read(&written).is_ok_and(|read| read.starts_with("2031-04-25") || read.starts_with("14:30"))
}
