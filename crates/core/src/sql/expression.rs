//! The expressions of checks, defaults and virtual fields, in a form that every dialect can write.

use super::{Dialect, Lexer, Token, TokenKind};
use crate::table::FieldType;

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Null,
    Boolean(bool),
    Number(String),
    Text(String),
    Field(String),
    /// `:name`, a value of the row that is being written.
    Parameter(String),
    Not(Box<Self>),
    Negative(Box<Self>),
    IsNull(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    /// The value, the least and the greatest.
    Between(Box<[Self; 3]>),
    In(Box<Self>, Vec<Self>),
    Case {
        subject: Option<Box<Self>>,
        branches: Vec<[Self; 2]>,
        otherwise: Box<Self>,
    },
    Cast(Box<Self>, FieldType),
    Call(Function, Vec<Self>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Like,
    /// Null if either side is.
    Join,
    Add,
    Subtract,
    Multiply,
    /// Drops the remainder between integers.
    Divide,
    /// Keeps the fraction even between integers.
    DivideExactly,
    Remainder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Function {
    Abs,
    AddDays,
    Coalesce,
    /// Takes a null for empty text.
    Concat,
    CurrentDate,
    Length,
    Lower,
    Ltrim,
    Now,
    Nullif,
    Replace,
    Round,
    Rtrim,
    Substring,
    ToDate,
    ToTimestamp,
    Trim,
    Upper,
    UtcNow,
    Uuid,
}

impl Function {
    /// Whether only a staging model has it, because some of the tables' dialects have nothing like it.
    pub fn is_for_repairs(self) -> bool {
        matches!(self, Self::AddDays | Self::ToDate | Self::ToTimestamp)
    }
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "OR",
            Self::And => "AND",
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Like => "LIKE",
            Self::Join => "||",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide | Self::DivideExactly => "/",
            Self::Remainder => "%",
        }
    }

    /// A higher one binds more tightly.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Join => 5,
            Self::Add | Self::Subtract => 6,
            Self::Multiply | Self::Divide | Self::DivideExactly | Self::Remainder => 7,
            _ => Self::COMPARISON,
        }
    }

    pub const NOT: u8 = 3;
    pub const COMPARISON: u8 = 4;
}

impl Expression {
    pub fn binary(left: Self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// Whether it is true or false by its form.
    pub fn is_condition(&self) -> bool {
        match self {
            Self::Not(_) | Self::IsNull(_) | Self::Between(_) | Self::In(..) => true,
            Self::Binary(operator, _) => operator.precedence() <= Operator::COMPARISON,
            _ => false,
        }
    }

    /// The value of a constant, as text.
    pub fn constant(&self) -> Option<&str> {
        match self {
            Self::Boolean(boolean) => Some(if *boolean { "true" } else { "false" }),
            Self::Number(text) | Self::Text(text) => Some(text),
            Self::Cast(inner, to) if to.has_fractions() => match &**inner {
                Self::Number(digits) if digits.parse::<i64>().is_ok() => Some(digits),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) | Self::Negative(inner) | Self::IsNull(inner) | Self::Cast(inner, _) => vec![inner],
            Self::Binary(_, sides) => sides.iter().collect(),
            Self::Between(parts) => parts.iter().collect(),
            Self::In(value, list) => std::iter::once(&**value).chain(list).collect(),
            Self::Case { subject, branches, otherwise } => {
                subject.as_deref().into_iter().chain(branches.iter().flatten()).chain([&**otherwise]).collect()
            }
            Self::Call(_, arguments) => arguments.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// This expression and all within it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|part| pending.extend(part.operands().into_iter().rev())))
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(|part| if let Self::Field(name) = part { Some(name.as_str()) } else { None })
    }

    /// Whether it can give another result for the same row.
    pub fn is_volatile(&self) -> bool {
        self.parts().any(|part| {
            matches!(part, Self::Call(Function::Now | Function::UtcNow | Function::CurrentDate | Function::Uuid, _))
        })
    }

    /// The fields and values of `a = 1 AND b = :c`. None if it has any other form.
    pub fn equalities(&self) -> Option<Vec<(&str, &Self)>> {
        let Self::Binary(operator, sides) = self else { return None };
        match (operator, &**sides) {
            (Operator::And, [left, right]) => Some([left.equalities()?, right.equalities()?].concat()),
            (Operator::Equal, [Self::Field(name), value]) if value.fields().next().is_none() => {
                Some(vec![(name, value)])
            }
            _ => None,
        }
    }
}

/// The words that are put in quotes to name a field.
pub const KEYWORDS: [&str; 17] = [
    "and", "as", "between", "case", "cast", "else", "end", "false", "in", "is", "like", "not", "null", "or", "then",
    "true", "when",
];

/// Whether `text` can stand in parentheses in a statement without reaching outside them.
pub fn is_self_contained(text: &str, dialect: Dialect) -> bool {
    let mut depth = 0;
    let stays_inside = Lexer::new(text, dialect).all(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth >= 0 && token.kind != TokenKind::Broken && !token.is_any(&[";", "\\"])
    });
    stays_inside && depth == 0 && !text.contains('\0')
}

/// The tokens of `text`, each with whether it may name a field. This needs no grammar, so it serves any expression.
fn names(text: &str, dialect: Dialect) -> impl Iterator<Item = (Token<'_>, bool)> {
    let (mut tokens, mut is_type, mut follows_value) = (Lexer::new(text, dialect).peekable(), false, false);
    std::iter::from_fn(move || {
        let token = tokens.next()?;
        // END closes a CASE only after a value. Where one is due, it and CAST are names like any other.
        let is_keyword = token.is_any(&KEYWORDS) && (follows_value || !token.is_any(&["end", "cast"]));
        let is_name = token.is_name() && !is_type && !is_keyword && tokens.peek().is_none_or(|next| !next.is("("));
        follows_value = token.is_any(&[")", "]", "end", "null", "true", "false"])
            || (token.kind != TokenKind::Symbol && !is_keyword);
        is_type = token.is_any(&["::", "as"]);
        Some((token, is_name))
    })
}

pub fn mentions(text: &str, dialect: Dialect, field: &str) -> bool {
    names(text, dialect).any(|(token, is_name)| is_name && token.value().eq_ignore_ascii_case(field))
}

/// `text` without its comments, and with each name for which `replacement` has one replaced.
pub fn replace_names(text: &str, dialect: Dialect, replacement: impl Fn(&str) -> Option<String>) -> String {
    let (mut replaced, mut end) = (String::new(), None);
    for (token, is_name) in names(text, dialect) {
        replaced.extend(end.is_some_and(|end| end < token.start).then_some(' '));
        replaced.push_str(is_name.then(|| replacement(&token.value())).flatten().as_deref().unwrap_or(token.text));
        end = Some(token.end());
    }
    replaced
}
