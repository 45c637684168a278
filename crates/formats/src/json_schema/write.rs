//! A payload schema as JSON Schema 2020-12, which gives every message the same verdict except where a note says so.

use indexmap::IndexSet;
use schemawright_core::diagnostic::{Code, Diagnostic, Noted};
use schemawright_core::literal::Literal;
use schemawright_core::path::Path;
use schemawright_core::payload::{Coding, Family, Item, ItemType, JsonType, Scalar, Schema, Spelling};
use schemawright_core::value::{Decimal, Time, TimeUnit};
use schemawright_core::wording::listed;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::{comment, read};

const INTEGER: &str = "^[+-]?[0-9]+$";
const DECIMAL: &str = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$";
const BOOLEAN: &str = "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])$";
/// Beside `format`, which validators need not assert and some read loosely.
pub(super) const DATE_TIME: &str =
    r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9}0*)?([Zz]|[+-][0-9]{2}:[0-9]{2})$";
const UTC: &str = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9}0*)?Z$";

pub fn export(schema: &Schema) -> Noted<Value> {
    let (mut notes, root) = (Vec::new(), &schema.root);
    let mut document = Keywords::default();
    document.set("$schema", "https://json-schema.org/draft/2020-12/schema");
    document.set("title", schema.name.as_str());
    document.set_text("description", &schema.description);
    let rest = Schema {
        root: Item { name: root.name.clone(), description: root.description.clone(), ..comment::shell(root) },
        formerly: schema.formerly.clone(),
        ..Schema::new(&schema.name).filed_under(&schema.folder())
    };
    document.set(comment::KEYWORD, comment::write(&rest));
    for (keyword, value) in keywords(root, &Path::from(["root"]), &mut notes).0 {
        document.0.entry(keyword).or_insert(value);
    }
    Noted { value: document.into(), notes }
}

fn keywords(item: &Item, at: &Path, notes: &mut Vec<Diagnostic>) -> Keywords {
    let children = item.children_at(at).map(|(child, at)| keywords(child, &at, notes).into()).collect();
    let (rules, unsaid) = rules(item, children);
    if !unsaid.is_empty() {
        let message = format!("{}: JSON Schema cannot check {} in text.", item.name, listed(&unsaid, "or"));
        notes.push(Diagnostic::warning(Code::Loss, at.clone(), message));
    }
    let mut out = Keywords::default();
    out.set_text("title", &item.name);
    out.set_text("description", &item.description);
    if !matches!(item.r#type, ItemType::Object | ItemType::List | ItemType::Tuple) {
        let shell = comment::shell(item);
        let is_plain = item.r#type.family() != Family::Container && read::item_of(&rules).as_ref() == Some(&shell);
        out.set_some(comment::KEYWORD, (!is_plain).then(|| comment::write(&shell)));
    }
    out.0.extend(rules);
    out
}

/// The keywords that decide the verdict, around the schemas of the `children`, and the rules that they cannot say.
pub(super) fn rules(item: &Item, mut children: Vec<Value>) -> (Map<String, Value>, Vec<&'static str>) {
    let mut out = Keywords::default();
    let own_types = || JsonType::VARIANTS.iter().filter(|&&it| item.has_type(it)).map(<&str>::from).collect::<Value>();
    if let Some(scalar) = Scalar::compile(item, &Path::default(), &mut Vec::new()) {
        let unsaid = out.scalar(item, &scalar);
        if item.allow_other_types {
            out = Keywords(Map::from_iter([
                ("if".to_owned(), json!({ "type": own_types() })),
                ("then".to_owned(), out.into()),
            ]));
        }
        return (out.0, unsaid);
    }
    if let Some(json_type) = item.r#type.json_type().filter(|_| !item.allow_other_types) {
        out.set_type(json_type.into(), item);
    }
    let mandatory = item.children().iter().filter(|child| child.mandatory);
    match item.r#type {
        ItemType::Object => {
            let key = |child: &Item| child.key.clone().unwrap_or_default();
            out.set("properties", item.children().iter().map(key).zip(children).collect::<Map<_, _>>());
            out.set_some("required", Some(mandatory.map(key).collect::<Vec<_>>()).filter(|keys| !keys.is_empty()));
            out.set_some("additionalProperties", (!item.allow_unknown_keys).then_some(false));
        }
        ItemType::Map => {
            out.set_some(
                "propertyNames",
                (!item.pattern.is_empty()).then(|| json!({ "type": "string", "pattern": item.pattern })),
            );
            out.set_some("additionalProperties", children.pop());
            out.set_some("minProperties", item.min_length);
            out.set_some("maxProperties", item.max_length);
        }
        ItemType::List => {
            out.set_some("items", children.pop());
            out.set_some("minItems", item.min_length);
            out.set_some("maxItems", item.max_length);
        }
        ItemType::Tuple => {
            out.set("prefixItems", children);
            out.set("items", item.allow_more_elements);
            out.set("minItems", mandatory.count());
        }
        ItemType::Choice => {
            let types = own_types();
            children.extend(item.nullable.then(|| json!({ "type": "null" })));
            children.extend(
                item.allow_other_types
                    .then(|| if types == json!([]) { json!({}) } else { json!({ "not": { "type": types } }) }),
            );
            if children.is_empty() { out.set("not", json!({})) } else { out.set("anyOf", children) }
        }
        _ => {}
    }
    (out.0, Vec::new())
}

#[derive(Default)]
struct Keywords(Map<String, Value>);

impl From<Keywords> for Value {
    fn from(keywords: Keywords) -> Self {
        keywords.0.into()
    }
}

impl Keywords {
    fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        self.0.insert(keyword.to_owned(), value.into());
    }

    fn set_some(&mut self, keyword: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.set(keyword, value);
        }
    }

    fn set_text(&mut self, keyword: &str, text: &str) {
        self.set_some(keyword, Some(text).filter(|text| !text.is_empty()));
    }

    fn set_type(&mut self, name: &str, item: &Item) {
        self.set("type", if item.nullable { json!([name, "null"]) } else { json!(name) });
    }

    fn set_enum(&mut self, values: impl Iterator<Item = Value>, item: &Item) {
        let mut values: Vec<Value> = values.collect();
        if !values.is_empty() {
            values.extend(item.nullable.then_some(Value::Null));
            self.set("enum", values);
        }
    }

    /// Returns the rules that could not be said.
    fn scalar(&mut self, item: &Item, scalar: &Scalar) -> Vec<&'static str> {
        let (minimum, maximum) = (scalar.numbers.minimum.clone(), scalar.numbers.maximum.clone());
        match scalar.coding {
            Coding::Boolean => {
                self.set_type("boolean", item);
                self.set_enum(scalar.only.map(Value::from).into_iter(), item);
            }
            Coding::BooleanAs(Spelling::Number) => self.set_enum([0, 1].map(Value::from).into_iter(), item),
            Coding::Text => {
                self.set_type("string", item);
                self.set_some("minLength", item.min_length);
                self.set_some("maxLength", item.max_length);
                self.set_text("pattern", &item.pattern);
                self.set_enum(
                    item.allowed_values
                        .iter()
                        .map(Literal::as_str)
                        .collect::<IndexSet<_>>()
                        .into_iter()
                        .map(Value::from),
                    item,
                );
            }
            Coding::Integer(Spelling::Number) => {
                self.integer(item, i64::MIN..=i64::MAX, minimum, maximum);
                self.set_enum(scalar.allowed_numbers.iter().map(number), item);
            }
            Coding::Decimal(Spelling::Number) => {
                self.set_type("number", item);
                self.set_some("minimum", minimum.as_ref().map(number));
                self.set_some("maximum", maximum.as_ref().map(number));
                self.set_enum(scalar.allowed_numbers.iter().map(number), item);
            }
            Coding::Unix(Spelling::Number, unit) => self.unix(item, unit, scalar.times.minimum, scalar.times.maximum),
            _ => return self.coded_text(item, scalar),
        }
        if let Some(steps) = &scalar.steps {
            self.set_some("exclusiveMinimum", steps.above.as_ref().map(number));
            self.set_some("exclusiveMaximum", steps.below.as_ref().map(number));
            self.set_some("multipleOf", steps.multiple_of.as_ref().map(number));
        }
        Vec::new()
    }

    fn integer(
        &mut self,
        item: &Item,
        range: std::ops::RangeInclusive<i64>,
        low: Option<Decimal>,
        high: Option<Decimal>,
    ) {
        let [least, most] = [range.start(), range.end()].map(|&bound| Decimal::from(bound));
        self.set_type("integer", item);
        self.set("minimum", number(&low.into_iter().fold(least, Decimal::max)));
        self.set("maximum", number(&high.into_iter().fold(most, Decimal::min)));
    }

    fn unix(&mut self, item: &Item, unit: TimeUnit, minimum: Option<Time>, maximum: Option<Time>) {
        let (low, high) = (minimum.map(|time| time.to_unix(unit).0), maximum.map(|time| time.to_unix(unit).1));
        self.integer(item, unit.range(), low.map(Decimal::from), high.map(Decimal::from));
        // With a minimum, a count in the wrong unit is either below it or allowed by it.
        let mix_ups = unit.mix_ups().filter(|_| minimum.is_none());
        let mix_ups = mix_ups
            .map(|(_, counts)| json!({"type": "integer", "minimum": counts.start, "exclusiveMaximum": counts.end}));
        let mix_ups: Vec<Value> = mix_ups.collect();
        self.set_some("not", (!mix_ups.is_empty()).then(|| json!({ "anyOf": mix_ups })));
    }

    /// A pattern can say how text is spelt, but not what it amounts to.
    fn coded_text(&mut self, item: &Item, scalar: &Scalar) -> Vec<&'static str> {
        let (pattern, unsaid) = match scalar.coding {
            Coding::Hex(bits) => (format!("^(0[xX])?0*[0-9a-fA-F]{{1,{}}}$", bits.unwrap_or(64) / 4), None),
            Coding::Integer(_) => (INTEGER.to_owned(), Some("the 64-bit range")),
            Coding::Unix(..) => (INTEGER.to_owned(), Some("the range and unit of a time")),
            Coding::Decimal(_) => (DECIMAL.to_owned(), None),
            Coding::Rfc3339 => (DATE_TIME.to_owned(), None),
            Coding::Utc => (UTC.to_owned(), None),
            _ => (BOOLEAN.to_owned(), None),
        };
        self.set_type("string", item);
        self.set_some("format", (item.r#type == ItemType::TimestampRfc3339).then_some("date-time"));
        self.set("pattern", pattern);
        let bounds = [
            item.minimum.as_ref().or(item.exclusive_minimum.as_ref()).map(|_| "a minimum"),
            item.maximum.as_ref().or(item.exclusive_maximum.as_ref()).map(|_| "a maximum"),
            item.multiple_of.as_ref().map(|_| "multiples"),
            (!item.allowed_values.is_empty()).then_some("allowed values"),
        ];
        unsaid.into_iter().chain(bounds.into_iter().flatten()).collect()
    }
}

fn number(decimal: &Decimal) -> Value {
    decimal.to_string().parse().unwrap_or_default()
}
