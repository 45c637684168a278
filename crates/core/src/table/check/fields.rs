//! The rules for each field on its own.

use rustc_hash::FxHashSet;

use super::{Checker, Place};
use crate::diagnostic::{Code, Fix};
use crate::project::unused_name;
use crate::sql::{Declared, Expression, Fidelity};
use crate::table::{Counter, CounterSource, Family, Field, FieldType, Translation};
use crate::wording::{listed, quoted};

const DIGIT_LIMIT: u32 = 1000;
const LANGUAGE_LIMIT: usize = 100;

impl<'a> Checker<'_, 'a> {
    pub(super) fn fields(&mut self) {
        let mut names = FxHashSet::default();
        for (index, field) in self.table.fields.iter().enumerate() {
            let at = format_args!("/fields/{index}");
            if field.name.trim().is_empty() {
                self.problems.error(Code::Missing, format_args!("{at}/name"), "Give this field a name.", None);
            }
            let columns = field.language_columns().into_iter().map(|(_, column)| column);
            if let Some(taken) = columns.chain([field.name.clone()]).find(|name| !names.insert(name.to_lowercase())) {
                let fix = unused_name(&field.name, |name| self.table.field_like(name).is_some());
                let message = format!("Another field is named {}. Choose another name.", quoted(&taken));
                self.problems.error(Code::DuplicateName, format_args!("{at}/name"), message, Fix::set(fix));
            }
            self.problems.printable(&field.name, format_args!("{at}/name"));
            self.field_type(field, at);
            self.roles(field, at);
            self.values(field, at);
            if field.is_virtual() {
                self.formula(index, format_args!("{at}/virtual"));
            }
            field.counter.iter().for_each(|counter| self.counter(counter, format_args!("{at}/counter")));
            field.translation.iter().for_each(|it| self.translation(it, format_args!("{at}/translation")));
        }
    }

    fn field_type(&mut self, field: &Field, at: impl Place) {
        let fault = match (field.field_type, field.field_type.length(), field.field_type.decimals()) {
            (_, Some(0), _) => Some("A length is at least 1.".to_owned()),
            (FieldType::Decimal(_), Some(digits), _) if digits > DIGIT_LIMIT => {
                Some(format!("A decimal has a limit of {DIGIT_LIMIT} digits."))
            }
            (_, Some(digits), Some(decimals)) if decimals > digits => {
                Some(format!("The length counts the decimals too, so it is at least {decimals}."))
            }
            (_, None, Some(10..)) => Some("A second has a limit of 9 decimals.".to_owned()),
            _ => None,
        };
        if let Some(message) = fault {
            self.problems.error(Code::Bounds, format_args!("{at}/type"), message, None);
        }
        let is_same = |native: Declared| native.fidelity < Fidelity::Unknown && native.field_type == field.field_type;
        if !field.native_type.is_empty()
            && !Declared::parse(&field.native_type, self.table.dialect).is_some_and(is_same)
        {
            let (native, dialect) = (quoted(&field.native_type), self.table.dialect.label());
            let message = format!("{native} is not {dialect}'s name for {}. Remove it.", field.field_type);
            self.problems.error(Code::NotApplicable, format_args!("{at}/nativeType"), message, Fix::Remove);
        }
    }

    /// Each role suits some types only, and a field gets its value in one way.
    fn roles(&mut self, field: &Field, at: impl Place) {
        let (field_type, is_text) = (field.field_type, field.field_type.family() == Family::Text);
        let holds_uuid =
            field_type == FieldType::Uuid || (is_text && field_type.length().is_none_or(|length| length >= 36));
        for (has_role, key, fits, message) in [
            (
                field.counter.is_some(),
                "counter",
                field_type.is_whole(),
                "A counter is an integer, or a decimal with no decimals.",
            ),
            (field.uuid, "uuid", holds_uuid, "A UUID needs the type uuid, or text of at least 36 characters."),
            (field.translation.is_some(), "translation", is_text, "Only text can be translated."),
            (
                field.stamp_on_update,
                "stampOnUpdate",
                field_type.is_date_and_time(),
                "Only a date and time can be stamped.",
            ),
            (
                field.file_identifier,
                "fileIdentifier",
                holds_uuid || is_text || field_type.is_whole(),
                "A file identifier is text, an integer or a UUID.",
            ),
        ] {
            if has_role && !fits {
                self.problems.error(Code::NotApplicable, format_args!("{at}/{key}"), message, Fix::Remove);
            }
        }
        let is_constant = !field.is_virtual() && field.counter.is_none() && !field.uuid;
        let sources = [
            (field.is_virtual(), "virtual", "be virtual"),
            (field.counter.is_some(), "counter", "be a counter"),
            (field.uuid, "uuid", "get a UUID"),
            (field.translation.is_some() && !is_constant, "translation", "be translated"),
            (field.stamp_on_update && !is_constant, "stampOnUpdate", "be stamped"),
            (!field.default_expression.is_empty(), "defaultExpression", "have a default expression"),
            (field.default.is_some(), "default", "have a default"),
        ];
        let mut sources = sources.iter().filter(|(has, ..)| *has);
        if let (Some((.., first)), Some((_, key, second))) = (sources.next(), sources.next()) {
            let message = format!("A field cannot both {}. Remove one.", listed(&[first, second], "and"));
            self.problems.error(Code::NotApplicable, format_args!("{at}/{key}"), message, Fix::Remove);
        }
    }

    fn values(&mut self, field: &Field, at: impl Place) {
        for (index, value) in field.allowed_values.iter().enumerate() {
            self.value(&field.plain(), value, format_args!("{at}/allowedValues/{index}"));
        }
        field.default.iter().for_each(|value| self.value(field, value, format_args!("{at}/default")));
        if !field.default_expression.is_empty() {
            self.expression(&field.default_expression, None, format_args!("{at}/defaultExpression"));
        }
    }

    /// A virtual field may use only the virtual ones above it, so no formula can lead back to itself.
    fn formula(&mut self, index: usize, at: impl Place) {
        let from_here = &self.table.fields[index..];
        let Some(expression) = self.row_expression(&from_here[0].formula, at) else { return };
        let is_later =
            |name: &&str| from_here.iter().any(|field| field.is_virtual() && field.name.eq_ignore_ascii_case(name));
        if let Some(name) = expression.fields().find(is_later) {
            let message = format!("A virtual field can use only the virtual fields above it, and {name} is not.");
            self.problems.error(Code::WrongValue, at, message, None);
        }
    }

    fn counter(&mut self, counter: &'a Counter, at: impl Place) {
        if counter.increment() == 0 {
            self.problems.error(
                Code::WrongValue,
                format_args!("{at}/increment"),
                "An increment cannot be 0.",
                Fix::Remove,
            );
        }
        if counter.from != CounterSource::Internal && counter.name.trim().is_empty() {
            let message = format!("Name the {}.", counter.from.label().to_lowercase());
            return self.problems.error(Code::Missing, format_args!("{at}/name"), message, None);
        }
        self.problems.printable(&counter.name, format_args!("{at}/name"));
        self.problems.printable(&counter.field, format_args!("{at}/field"));
        if counter.from == CounterSource::Table {
            self.counter_table(counter, at);
        }
    }

    /// A counter table that the project does not have is made from the counter's field and condition.
    fn counter_table(&mut self, counter: &'a Counter, at: impl Place) {
        let (table, at_field) = (self.catalog.get(self.table.sibling(&counter.name)), format_args!("{at}/field"));
        if counter.field.is_empty() {
            self.problems.error(
                Code::Missing,
                at_field,
                "Name the field of the counter table that holds the latest value.",
                None,
            );
        } else if table
            .and_then(|table| self.field_of(table, &counter.field, at_field))
            .is_some_and(|it| !it.field_type.is_whole())
        {
            self.problems.error(Code::WrongValue, at_field, "The counter table's field must be an integer.", None);
        }
        if counter.condition.is_empty() {
            return;
        }
        let condition = Expression::parse(&counter.condition, self.table.dialect).ok();
        let fault = match condition.as_ref().and_then(Expression::equalities) {
            None => Some("Pick the counter's row by equalities, as in: name = 'orders' AND year = :year".to_owned()),
            Some(equalities) => equalities.into_iter().find_map(|(name, value)| match (table, value) {
                (Some(table), _) if table.field_like(name).is_none() => Some(table.lacks(name).0),
                (_, Expression::Parameter(own)) if self.table.field_like(own).is_none() => {
                    Some(self.table.lacks(own).0)
                }
                (_, Expression::Parameter(_)) => None,
                _ => value
                    .constant()
                    .is_none()
                    .then(|| format!("Compare {name} with a constant, or with :field of the new row.")),
            }),
        };
        if let Some(message) = fault {
            self.problems.error(Code::WrongValue, format_args!("{at}/where"), message, None);
        }
    }

    fn translation(&mut self, Translation { languages, dictionary }: &'a Translation, at: impl Place) {
        let is_code = |code: &String| {
            (1..=35).contains(&code.len())
                && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if !(1..=LANGUAGE_LIMIT).contains(&languages.len()) || !languages.iter().all(is_code) {
            let message =
                format!("List the languages by their codes, such as en and pt-BR, to a limit of {LANGUAGE_LIMIT}.");
            self.problems.error(Code::WrongValue, format_args!("{at}/languages"), message, None);
        }
        let at = format_args!("{at}/dictionary");
        self.problems.printable(dictionary, at);
        if !dictionary.is_empty() && self.table.row_key().is_empty() {
            self.problems.error(
                Code::ReadOnly,
                at,
                "A dictionary finds rows by their key, so give the table one.",
                None,
            );
        } else if self.catalog.get(self.table.sibling(dictionary)).is_some() {
            let message =
                format!("The dictionary is made for this table, so it cannot be the table {dictionary}. Rename it.");
            self.problems.error(Code::DuplicateName, at, message, Fix::set(format!("{}_texts", self.table.name)));
        }
    }
}
