//! Who receives a published message, and what they get.

use jiter::JiterError;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value, json};

use super::{Definition, Endpoint, ForeignKey, ID, Library, Role};
use crate::input::parser::Parser;
use crate::input::{Consumer, Expectation, Framing, Lines, Stream, Unreadable};
use crate::path::Path;
use crate::payload::Validator;
use crate::report::{Report, Rule};
use crate::text::to_json;
use crate::wording::quoted;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    /// A message with violations goes to nobody.
    pub report: Report,
    pub receivers: Vec<Endpoint>,
    /// What each of them gets.
    pub envelope: String,
    /// A sentence for each foreign key that points to no sample record.
    pub notes: Vec<String>,
}

/// Fails with a sentence.
pub fn publish(
    definition: &Definition,
    library: &Library<'_>,
    transaction_type: &str,
    message: &str,
) -> Result<Delivery, String> {
    if !definition.transaction_types.iter().any(|own| own == transaction_type) {
        return Err(format!("{} has no transaction type {}.", definition.name, quoted(transaction_type)));
    }
    let mut validator = Validator::new(&[definition.message_schema(library)?], ())?;
    read(message, Some(Framing::Single), &mut validator);
    let mut delivery = Delivery { report: validator.report, ..Delivery::default() };
    if let Some(message) = records(message).pop().filter(|_| delivery.report.invalid == 0) {
        let samples = library.definitions.iter().map(|&it| (it, valid_samples(it, library))).collect();
        let mut relating = Relating { library, samples, related: Map::new(), notes: Vec::new() };
        relating.visit(definition, &message, &Path::default());
        let envelope = json!({ "transactionType": transaction_type, "definition": definition.name, "data": message, "relatedData": relating.related });
        delivery.receivers = library.endpoints_of(transaction_type, Role::Subscriber).cloned().collect();
        (delivery.envelope, delivery.notes) = (to_json(&envelope), relating.notes);
    }
    Ok(delivery)
}

struct Relating<'a> {
    library: &'a Library<'a>,
    samples: Vec<(&'a Definition, Vec<Value>)>,
    /// By the JSON Pointer of each foreign key in the message.
    related: Map<String, Value>,
    notes: Vec<String>,
}

impl Relating<'_> {
    fn visit(&mut self, definition: &Definition, message: &Value, at: &Path) {
        for key in self.library.foreign_keys(definition) {
            let (Some(id), at) = (key_text(&message[&key.name]), at.join(&*key.name)) else { continue };
            match self.related_data(&key, id) {
                Some(data) => drop(self.related.insert(at.to_string(), data)),
                None => self.notes.push(format!(
                    "{at}: no valid, saved sample of {} has the key {}.",
                    key.entity_type,
                    quoted(id)
                )),
            }
        }
        for (list, inner) in
            definition.lists.iter().filter_map(|list| Some((list, self.library.get(&list.definition)?)))
        {
            for (index, item) in message[&list.name].as_array().into_iter().flatten().enumerate() {
                self.visit(inner, item, &at.join(&*list.name).join(index));
            }
        }
    }

    /// A record is found by its id or by any of its extra primary keys. Of several, the last is the latest.
    fn related_data(&self, key: &ForeignKey, id: &str) -> Option<Value> {
        let mut targets = self.samples.iter().filter(|(target, _)| target.is_of(&key.entity_type, &key.sub_type));
        targets.find_map(|(target, records)| {
            let own_id = target.properties.iter().map(|it| it.name.as_str()).find(|name| name.eq_ignore_ascii_case(ID));
            let keys =
                || [own_id.unwrap_or(ID)].into_iter().chain(target.extra_primary_keys.iter().map(String::as_str));
            let record = records.iter().rfind(|record| keys().any(|key| key_text(&record[key]) == Some(id)))?;
            let shared = target.properties.iter().filter(|property| property.related_data);
            Some(shared.map(|property| (property.name.clone(), record[&property.name].clone())).collect())
        })
    }
}

fn key_text(key: &Value) -> Option<&str> {
    key.as_str().or_else(|| key.as_number().map(Number::as_str))
}

fn read(text: &str, framing: Option<Framing>, consumer: &mut impl Consumer) {
    let mut stream = Stream::new(framing);
    stream.feed(text.as_bytes(), consumer);
    stream.finish(consumer);
}

/// Samples are also where bad messages are kept, which are no records.
fn valid_samples(definition: &Definition, library: &Library<'_>) -> Vec<Value> {
    let mut samples = records(&definition.samples);
    let schema = (!samples.is_empty()).then(|| definition.message_schema(library).ok()).flatten();
    let Some(mut validator) = schema.and_then(|schema| Validator::new(&[schema], ()).ok()) else { return Vec::new() };
    samples.retain(|sample| {
        let invalid = validator.report.invalid;
        read(&sample.to_string(), Some(Framing::Single), &mut validator);
        validator.report.invalid == invalid
    });
    samples
}

/// Those that can be read, however they are framed.
fn records(samples: &str) -> Vec<Value> {
    let mut records = Records(Vec::new());
    read(samples, None, &mut records);
    records.0
}

struct Records(Vec<Value>);

impl Consumer for Records {
    fn expectation(&self) -> Expectation {
        Expectation::Brackets(0)
    }

    fn read(&mut self, text: &str) -> Result<usize, JiterError> {
        Parser::length_of_value(text)
    }

    fn accept(&mut self, text: &str, _: &mut Lines<'_>) {
        self.0.extend(text.parse::<Value>());
    }

    fn reject(&mut self, _: Rule, _: &mut dyn FnMut() -> Unreadable) {}
}
