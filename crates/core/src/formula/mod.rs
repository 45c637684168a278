//! Works out SQL expressions on a row, exactly, and with SQL's treatment of NULL.

mod compile;
mod evaluate;
mod text;

use std::borrow::Cow;

use self::compile::Compiler;
use crate::report::Rule;
use crate::sql::{Expression, Function, Operator};
use crate::table::{Family, Field, FieldType, Misfit};
use crate::value::{DatePattern, Decimal, Time};

/// The value of each field, in a plain spelling.
pub type Values<'a> = [Option<Cow<'a, str>>];

/// An expression whose types have been checked.
#[derive(Debug)]
pub struct Formula {
    pub root: Node,
    /// The positions of the fields that it uses.
    pub inputs: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Null,
    Boolean,
    Integer,
    /// With the decimals that it is written with, where those are fixed.
    Decimal(Option<u32>),
    Text,
    Date,
    Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value<'a> {
    #[default]
    Null,
    Boolean(bool),
    Number(Decimal),
    Text(Cow<'a, str>),
    Time(Time),
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub step: Step,
    pub operands: Vec<Self>,
}

#[derive(Debug)]
pub enum Step {
    Constant(Value<'static>),
    Field(usize),
    Not,
    IsNull,
    Between,
    In,
    /// The operands are any subject, then each WHEN with its THEN, then the ELSE.
    Case {
        has_subject: bool,
    },
    Binary(Operator),
    Call(Function),
    Cast(FieldType),
    Parse(DatePattern),
}

impl Formula {
    /// Fails with a sentence, as does the next.
    pub fn condition(text: &str, fields: &[Field]) -> Result<Self, String> {
        Self::compile(text, fields, fields.len(), |root| root.into_kind(Kind::Boolean, "This"))
    }

    /// That of the computed field at `place`.
    pub fn of_field(fields: &[Field], place: usize) -> Result<Self, String> {
        let field = &fields[place];
        Self::compile(&field.formula, fields, place, |root| root.ensure_castable(field.field_type).map(|()| root))
    }

    fn compile(
        text: &str,
        fields: &[Field],
        place: usize,
        finish: impl FnOnce(Node) -> Result<Node, String>,
    ) -> Result<Self, String> {
        let mut compiler = Compiler { fields, place, inputs: Vec::new() };
        let root = Expression::parse_repair(text).and_then(|expression| compiler.node(&expression)).and_then(finish);
        let root = root.map_err(|why| compiler.unquoted_name(text).unwrap_or(why))?;
        Ok(Self { root, inputs: compiler.inputs })
    }

    /// None where SQL has NULL.
    pub fn holds(&self, row: &Values<'_>) -> Result<Option<bool>, Misfit> {
        Ok(self.root.evaluate(row)?.truth())
    }

    /// The result as a field of this type stores it: a number is rounded to its decimals, and nothing is cut.
    pub fn value(&self, row: &Values<'_>, of: FieldType) -> Result<Option<String>, Misfit> {
        self.root.evaluate(row)?.stored(self.root.kind, of)
    }
}

impl Kind {
    pub fn of(field_type: FieldType) -> Self {
        match field_type.family() {
            Family::Boolean => Self::Boolean,
            Family::Integer => Self::Integer,
            Family::Decimal | Family::Float => Self::Decimal(field_type.decimals()),
            _ if field_type == FieldType::Date => Self::Date,
            _ if field_type.has_date() => Self::Timestamp,
            _ => Self::Text,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal(_))
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Date | Self::Timestamp)
    }

    pub fn decimals(self) -> Option<u32> {
        if let Self::Decimal(decimals) = self { decimals } else { Some(0) }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Null => "NULL",
            Self::Boolean => "a condition",
            Self::Integer => "an integer",
            Self::Decimal(_) => "a number",
            Self::Text => "text",
            Self::Date => "a date",
            Self::Timestamp => "a date and time",
        }
    }
}

impl<'a> Value<'a> {
    /// `text` is in a plain spelling.
    fn read(text: Cow<'a, str>, kind: Kind) -> Self {
        match kind {
            Kind::Null | Kind::Text => Self::Text(text),
            Kind::Boolean => Self::Boolean(text == "true"),
            Kind::Integer | Kind::Decimal(_) => Decimal::parse(text.as_bytes()).map_or(Self::Null, Self::Number),
            Kind::Date | Kind::Timestamp => Time::parse_iso(text.as_bytes()).map_or(Self::Null, Self::Time),
        }
    }

    fn truth(&self) -> Option<bool> {
        if let Self::Boolean(truth) = self { Some(*truth) } else { None }
    }

    fn spelt(self, kind: Kind) -> Option<Cow<'a, str>> {
        Some(match self {
            Self::Null => return None,
            Self::Boolean(truth) => truth.to_string().into(),
            Self::Text(text) => text,
            Self::Time(time) => time.in_sql(kind == Kind::Date).into(),
            Self::Number(number) => {
                let (digits, padded) =
                    (number.to_string(), FieldType::Decimal(kind.decimals().map(|it| (u32::MAX, it))));
                if kind == Kind::Integer { digits } else { padded.read(&digits).unwrap_or(digits) }.into()
            }
        })
    }

    fn stored(self, kind: Kind, of: FieldType) -> Result<Option<String>, Misfit> {
        let (value, kind) = match (self, Kind::of(of)) {
            (Self::Number(number), to) if to.is_number() => {
                let decimals = to.decimals().and_then(|decimals| decimals.try_into().ok());
                (Self::Number(decimals.map(|decimals| number.rounded(decimals)).unwrap_or(number)), Kind::Integer)
            }
            (Self::Number(number), Kind::Boolean) => (Self::Boolean(number != 0_i64.into()), kind),
            (Self::Boolean(truth), to) if to.is_number() => (Self::Number(i64::from(truth).into()), Kind::Integer),
            (time @ Self::Time(_), Kind::Date) => (time, Kind::Date),
            (value, _) => (value, kind),
        };
        let store = |text: Cow<'_, str>| if of.is_plain(&text) { Ok(text.into_owned()) } else { of.read(&text) };
        value.spelt(kind).map(store).transpose()
    }
}

fn misfit(message: String) -> Misfit {
    Misfit { rule: Rule::Type, message }
}
