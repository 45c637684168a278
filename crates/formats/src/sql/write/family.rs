//! The kind of value that an expression gives, on which its spelling depends.

use schemawright_core::sql::{Expression, Function, Operator};
use schemawright_core::table::Family;

use super::expression::Writer;

impl Writer<'_> {
    /// None for null.
    pub(super) fn family(&self, expression: &Expression) -> Option<Family> {
        let widest = |parts: &mut dyn Iterator<Item = &Expression>| {
            parts.filter_map(|part| self.family(part)).max_by_key(|&it| width(it))
        };
        match expression {
            _ if expression.is_condition() => Some(Family::Boolean),
            Expression::Boolean(_) => Some(Family::Boolean),
            Expression::Number(digits) => {
                Some(if digits.parse::<i64>().is_ok() { Family::Integer } else { Family::Decimal })
            }
            Expression::Field(name) => self.table.field_like(name).map(|field| field.field_type.family()),
            Expression::Binary(operator, sides) => self.family_of(*operator, &sides[0], &sides[1]),
            Expression::Negative(inner) => self.family(inner),
            Expression::Cast(_, field_type) => Some(field_type.family()),
            Expression::Case { branches, otherwise, .. } => {
                widest(&mut branches.iter().map(|[_, then]| then).chain([&**otherwise]))
            }
            Expression::Call(Function::Coalesce, arguments) => widest(&mut arguments.iter()),
            Expression::Call(Function::Abs | Function::Round | Function::Nullif, arguments) => {
                self.family(arguments.first()?)
            }
            Expression::Call(Function::Length, _) => Some(Family::Integer),
            Expression::Call(Function::Now | Function::UtcNow | Function::CurrentDate, _) => Some(Family::Time),
            Expression::Call(Function::Uuid, _) => Some(Family::Uuid),
            Expression::Text(_) | Expression::Call(..) => Some(Family::Text),
            _ => None,
        }
    }

    /// SQL Server's `+` joins text.
    pub(super) fn family_of(&self, operator: Operator, left: &Expression, right: &Expression) -> Option<Family> {
        let least = match operator {
            Operator::Join => return Some(Family::Text),
            Operator::DivideExactly => Family::Decimal,
            _ => Family::Integer,
        };
        let families = [left, right].map(|side| self.family(side));
        if operator == Operator::Add && families.iter().flatten().all(|&family| family == Family::Text) {
            return Some(Family::Text);
        }
        families.into_iter().flatten().filter(|family| family.is_number()).chain([least]).max_by_key(|&it| width(it))
    }
}

/// Of two kinds of number, the wider is that of their sum.
pub(super) fn width(family: Family) -> u8 {
    match family {
        Family::Float => 3,
        Family::Decimal => 2,
        Family::Integer => 1,
        _ => 0,
    }
}
