//! The value of each step. Compiling has seen to it that the operands are of the right kinds.

use std::borrow::Cow;

use super::{Kind, Node, Step, Value, Values, misfit, text};
use crate::sql::{Function, Operator};
use crate::table::{Family, FieldType, Misfit};
use crate::value::{DIGIT_LIMIT, Decimal};
use crate::wording::quoted;

type Evaluated<'a> = Result<Value<'a>, Misfit>;

impl Node {
    pub(super) fn evaluate<'a>(&'a self, row: &'a Values<'_>) -> Evaluated<'a> {
        let operand = |index: usize| self.operands.get(index).map_or(Ok(Value::Null), |it| it.evaluate(row));
        Ok(match &self.step {
            Step::Constant(Value::Text(text)) => Value::Text(Cow::Borrowed(text)),
            Step::Constant(value) => value.clone(),
            Step::Field(position) => {
                row[*position].as_deref().map_or(Value::Null, |text| Value::read(text.into(), self.kind))
            }
            Step::Not => operand(0)?.truth().map(|truth| !truth).into(),
            Step::IsNull => Value::Boolean(operand(0)? == Value::Null),
            Step::Binary(operator @ (Operator::And | Operator::Or)) => {
                decide(*operator == Operator::Or, [0, 1].into_iter().map(|side| Ok(operand(side)?.truth())))?
            }
            Step::Between => {
                let value = operand(0)?;
                let bounds = [(1, Operator::GreaterOrEqual), (2, Operator::LessOrEqual)];
                decide(
                    false,
                    bounds.into_iter().map(|(bound, operator)| Ok(compare(&value, operator, &operand(bound)?))),
                )?
            }
            Step::In => {
                let value = operand(0)?;
                decide(
                    true,
                    (1..self.operands.len()).map(|index| Ok(compare(&value, Operator::Equal, &operand(index)?))),
                )?
            }
            Step::Case { has_subject } => {
                let (subject, last) =
                    (if *has_subject { operand(0)? } else { Value::Boolean(true) }, self.operands.len() - 1);
                for test in (usize::from(*has_subject)..last).step_by(2) {
                    if compare(&subject, Operator::Equal, &operand(test)?) == Some(true) {
                        return operand(test + 1);
                    }
                }
                operand(last)?
            }
            Step::Binary(operator) => self.binary(operand(0)?, *operator, operand(1)?)?,
            Step::Call(Function::Coalesce) => (0..self.operands.len())
                .map(operand)
                .find(|value| *value != Ok(Value::Null))
                .transpose()?
                .unwrap_or_default(),
            Step::Call(Function::Concat) => {
                (0..self.operands.len()).try_fold(Value::Text("".into()), |joined, index| {
                    let part = operand(index)?;
                    if part == Value::Null { Ok(joined) } else { self.binary(joined, Operator::Join, part) }
                })?
            }
            Step::Call(Function::Nullif) => {
                let other = operand(1)?;
                Some(operand(0)?).filter(|value| *value != other).unwrap_or_default()
            }
            Step::Call(function) => match [operand(0)?, operand(1)?, operand(2)?] {
                values if values[..self.operands.len()].contains(&Value::Null) => Value::Null,
                values => call(*function, values)?,
            },
            Step::Cast(to) => cast(operand(0)?, self.operands[0].kind, *to)?,
            Step::Parse(pattern) => {
                let Value::Text(text) = operand(0)? else { return Ok(Value::Null) };
                let unlike = || misfit(format!("expected a date written {}, found {}", pattern.written, quoted(&text)));
                let time = pattern.read(&text).ok_or_else(unlike)?;
                Value::Time(if self.kind == Kind::Date { time.midnight() } else { time })
            }
        })
    }

    fn binary<'a>(&self, left: Value<'a>, operator: Operator, right: Value<'a>) -> Evaluated<'a> {
        let [zero, one, minus_one] = [0_i64, 1, -1].map(Decimal::from);
        Ok(match (left, operator, right) {
            (Value::Text(text), Operator::Like, Value::Text(pattern)) => Value::Boolean(text::is_like(&text, &pattern)),
            (Value::Text(left), Operator::Join, Value::Text(right)) => {
                text::ensure_room(left.len() + right.len())?;
                Value::Text(left + right)
            }
            (left, _, right) if self.kind == Kind::Boolean => compare(&left, operator, &right).into(),
            (Value::Time(end), _, Value::Time(start)) => Value::Number((end.days() - start.days()).into()),
            (Value::Time(time), _, Value::Number(days)) => {
                let days =
                    days.to_i64().unwrap_or(i64::MAX).saturating_mul(if operator == Operator::Add { 1 } else { -1 });
                let outside =
                    |_| misfit(format!("{days} days from {} is outside the years 1 to 9999", time.in_sql(true)));
                Value::Time(time.plus_days(days).map_err(outside)?)
            }
            (Value::Number(a), _, Value::Number(b)) => match operator {
                Operator::Add => Some(a.scaled(&one, &b)),
                Operator::Subtract => Some(b.scaled(&minus_one, &a)),
                Operator::Multiply | Operator::Divide if a.is_overgrown() || b.is_overgrown() => {
                    return Err(misfit(format!("a result is past the limit of {} digits", 4 * DIGIT_LIMIT)));
                }
                Operator::Multiply => Some(a.scaled(&b, &zero)),
                Operator::Remainder => a.remainder(&b),
                _ if self.kind == Kind::Integer => {
                    a.remainder(&b).and_then(|rest| rest.scaled(&minus_one, &a).divided_by(&b))
                }
                _ => a.divided_by(&b),
            }
            .map_or(Value::Null, Value::Number),
            _ => Value::Null,
        })
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Null, Self::Boolean)
    }
}

/// OR where `decisive` is true, and AND where it is false.
fn decide<'a>(decisive: bool, parts: impl Iterator<Item = Result<Option<bool>, Misfit>>) -> Evaluated<'a> {
    let mut outcome = Some(!decisive);
    for part in parts {
        match part? {
            Some(truth) if truth == decisive => return Ok(Value::Boolean(decisive)),
            Some(_) => {}
            None => outcome = None,
        }
    }
    Ok(outcome.into())
}

fn compare(left: &Value<'_>, operator: Operator, right: &Value<'_>) -> Option<bool> {
    let order = (*left != Value::Null && *right != Value::Null).then(|| left.cmp(right))?;
    Some(match operator {
        Operator::Equal => order.is_eq(),
        Operator::NotEqual => order.is_ne(),
        Operator::Less => order.is_lt(),
        Operator::LessOrEqual => order.is_le(),
        Operator::Greater => order.is_gt(),
        _ => order.is_ge(),
    })
}

/// Unlike storing in a field, a cast cuts text to its length, and rounds a number that was text.
fn cast(value: Value<'_>, from: Kind, to: FieldType) -> Evaluated<'_> {
    let value = match (value, to.family()) {
        (value, Family::Text) => {
            let cut = |whole| text::substring(whole, 1, to.length().map(i64::from));
            return Ok(value.spelt(from).map(cut).map_or(Value::Null, Value::Text));
        }
        (Value::Text(text), Family::Decimal) => {
            Decimal::parse(text.trim().as_bytes()).map_or(Value::Text(text), Value::Number)
        }
        (value, _) => value,
    };
    Ok(value.stored(from, to)?.map_or(Value::Null, |text| Value::read(text.into(), Kind::of(to))))
}

/// A value that was left out is NULL here; no other is.
fn call(function: Function, values: [Value<'_>; 3]) -> Evaluated<'_> {
    let whole = |value: &Value<'_>| {
        let Value::Number(number) = value else { return None };
        Some(number.clone().clamp(i64::from(i32::MIN).into(), i64::from(i32::MAX).into()).to_i64().unwrap_or(0))
    };
    Ok(match (function, values) {
        (Function::Abs, [Value::Number(number), ..]) => {
            Value::Number(number.scaled(&(-1_i64).into(), &0_i64.into()).max(number))
        }
        (Function::Round, [Value::Number(number), places, _]) => {
            Value::Number(number.rounded(whole(&places).unwrap_or(0).clamp(-1000, 1000).try_into().unwrap_or(0)))
        }
        (Function::Length, [Value::Text(text), ..]) => {
            Value::Number(i64::try_from(text.chars().count()).unwrap_or(0).into())
        }
        (Function::Lower, [Value::Text(text), ..]) => Value::Text(text.to_lowercase().into()),
        (Function::Upper, [Value::Text(text), ..]) => Value::Text(text.to_uppercase().into()),
        (Function::Substring, [Value::Text(text), start, length]) => {
            Value::Text(text::substring(text, whole(&start).unwrap_or(1), whole(&length)))
        }
        (Function::Replace, [Value::Text(text), Value::Text(old), Value::Text(new)]) => {
            Value::Text(text::replace(text, &old, &new)?)
        }
        (_, [Value::Text(text), characters, _]) => {
            Value::Text(text::trim(text, function, &characters.spelt(Kind::Text).unwrap_or(" ".into())))
        }
        _ => Value::Null,
    })
}
