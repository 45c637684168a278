//! The chat form that a definition's controls describe, and the message that filling it in makes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::{IntoStaticStr, VariantArray};

use super::{Definition, Library};
use crate::literal::Literal;
use crate::table::{Family, Field, FieldType};
use crate::text::{is_default, to_json};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FormControl {
    pub control: Control,
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Literal>,
    /// What a drop-down offers.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<Literal>,
    /// In messages as well as in the form.
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub sequence: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub group: String,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Control {
    #[default]
    Text,
    Textarea,
    Number,
    Checkbox,
    Date,
    Datetime,
    Select,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FormGroup {
    pub name: String,
    pub line: Option<FormLine>,
    pub fields: Vec<FormField>,
}

/// One item of a list. Its number stays while those before it are removed.
#[derive(Debug, Clone, PartialEq)]
pub struct FormLine {
    pub list: String,
    pub number: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FormField {
    pub name: String,
    /// What is entered is kept under this, which tells the lines of a list apart.
    pub entry: String,
    pub field_type: FieldType,
    pub description: String,
    pub control: FormControl,
}

impl Control {
    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Textarea => "Text area",
            Self::Number => "Number",
            Self::Checkbox => "Checkbox",
            Self::Date => "Date",
            Self::Datetime => "Date and time",
            Self::Select => "Drop-down",
        }
    }

    pub fn usual_for(field_type: FieldType) -> Self {
        match field_type {
            FieldType::Boolean => Self::Checkbox,
            FieldType::Date => Self::Date,
            _ if field_type.is_date_and_time() => Self::Datetime,
            _ if field_type.is_numeric() => Self::Number,
            _ => Self::Text,
        }
    }

    /// Any value can be typed or chosen, and text can hold what any control gives.
    pub fn suits(self, field_type: FieldType) -> bool {
        matches!(self, Self::Text | Self::Textarea | Self::Select)
            || self == Self::usual_for(field_type)
            || field_type.family() == Family::Text
    }
}

impl FormControl {
    /// The values that a message may have; any, if there are none.
    pub(super) fn allowed(&self) -> &[Literal] {
        if self.control == Control::Select { &self.options } else { &[] }
    }

    /// Whether each message that passed with the control `old` passes with `new`.
    pub(crate) fn takes_all(new: Option<&Self>, old: Option<&Self>) -> bool {
        let Some(new) = new else { return true };
        let before = old.map_or_default(Self::allowed);
        (!new.required || old.is_some_and(|old| old.required))
            && (new.allowed().is_empty() || (!before.is_empty() && before.iter().all(|it| new.allowed().contains(it))))
    }

    /// What was entered, as a message has it. Fails with "expected ..., found ...".
    pub(super) fn read(&self, field_type: FieldType, text: &str) -> Result<Value, String> {
        let field_type = if field_type.is_date_and_time() { FieldType::Instant(None) } else { field_type };
        let field = Field { allowed_values: self.allowed().to_vec(), ..Field::new("", field_type) };
        let value = field.read(text).map_err(|misfit| misfit.message)?;
        let is_bare = field_type.is_numeric() || matches!(field_type, FieldType::Boolean | FieldType::Json);
        Ok(value.parse().ok().filter(|_| is_bare).unwrap_or(Value::String(value)))
    }
}

impl FormField {
    pub fn label(&self) -> &str {
        if self.control.label.is_empty() { &self.name } else { &self.control.label }
    }

    /// What the control holds before anything is entered.
    pub fn initial(&self) -> String {
        let default = self.control.default.as_ref().map(Literal::as_str);
        let default = default.or((self.control.control == Control::Checkbox).then_some("false")).unwrap_or_default();
        self.field_type.read(default).unwrap_or_else(|_| default.to_owned())
    }
}

impl Definition {
    /// Groups go by their first field, and are followed by one for each of `lines`.
    pub fn form(&self, library: &Library<'_>, lines: &[FormLine]) -> Vec<FormGroup> {
        let mut groups: Vec<FormGroup> = Vec::new();
        for field in self.form_fields(library, "") {
            match groups.iter_mut().find(|group| group.name == field.control.group) {
                Some(group) => group.fields.push(field),
                None => groups.push(FormGroup { name: field.control.group.clone(), line: None, fields: vec![field] }),
            }
        }
        for (list, item) in self.form_lists(library) {
            let own = (1..).zip(lines.iter().filter(|line| line.list == list));
            groups.extend(own.map(|(position, line)| FormGroup {
                name: format!("{list} {position}"),
                line: Some(line.clone()),
                fields: item.form_fields(library, &format!("{list}/{}/", line.number)),
            }));
        }
        groups
    }

    /// The lists whose items have controls, each with the definition of those.
    pub fn form_lists<'a>(&'a self, library: &Library<'a>) -> Vec<(&'a str, &'a Self)> {
        let lists = self.lists.iter().filter_map(|list| Some((list.name.as_str(), library.get(&list.definition)?)));
        lists.filter(|(_, item)| item.properties.iter().any(|property| property.form.is_some())).collect()
    }

    /// By their sequence, those without one last.
    fn form_fields(&self, library: &Library<'_>, prefix: &str) -> Vec<FormField> {
        let fields = self.properties.iter().filter_map(|it| {
            Some(FormField {
                name: it.name.clone(),
                entry: format!("{prefix}{}", it.name),
                field_type: it.type_in(library.type_of(self)),
                description: it.description.clone(),
                control: it.form.clone()?,
            })
        });
        let mut fields: Vec<FormField> = fields.collect();
        fields.sort_by_key(|field| field.control.sequence.unwrap_or(i64::MAX));
        fields
    }
}

impl FormGroup {
    /// The message for what was `entered`, or else a sentence for each entry that is wrong.
    pub fn message(form: &[Self], entered: &BTreeMap<String, String>) -> Result<String, BTreeMap<String, String>> {
        let (mut message, mut problems) = (Map::new(), BTreeMap::new());
        for group in form {
            let mut values = Map::new();
            for field in &group.fields {
                let text = entered.get(&field.entry).cloned().unwrap_or_else(|| field.initial());
                let problem = match (text.trim().is_empty(), field.control.read(field.field_type, &text)) {
                    (true, _) => field.control.required.then(|| format!("{} is required.", field.label())),
                    (false, Ok(value)) => values.insert(field.name.clone(), value).and(None),
                    (false, Err(why)) => Some(format!("For {}, {why}.", field.label())),
                };
                problems.extend(problem.map(|problem| (field.entry.clone(), problem)));
            }
            match group.line.as_ref().map(|line| message.entry(&line.list).or_insert(Value::Array(Vec::new()))) {
                Some(Value::Array(lines)) => lines.push(values.into()),
                _ => message.extend(values),
            }
        }
        if problems.is_empty() { Ok(to_json(&message)) } else { Err(problems) }
    }
}
