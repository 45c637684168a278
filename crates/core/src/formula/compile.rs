//! Finds the type of each part of an expression, and says what does not fit.

use super::{Kind, Node, Step, Value};
use crate::sql::{Dialect, Expression, Function, Operator};
use crate::table::{Field, FieldType, name_in_expression};
use crate::value::{DatePattern, Decimal};
use crate::wording::{intended, quoted};

type Compiled = Result<Node, String>;

pub(super) struct Compiler<'a> {
    pub fields: &'a [Field],
    /// Computed fields from here on cannot be used, so that no formula leads back to itself.
    pub place: usize,
    pub inputs: Vec<usize>,
}

impl Compiler<'_> {
    pub fn node(&mut self, expression: &Expression) -> Compiled {
        let mut operands = Vec::new();
        for operand in expression.operands() {
            operands.push(self.node(operand)?);
        }
        let condition = |step, operands| Ok(Node { kind: Kind::Boolean, step, operands });
        match expression {
            Expression::Null => Ok(Node::constant(Kind::Null, Value::Null)),
            Expression::Boolean(truth) => Ok(Node::constant(Kind::Boolean, Value::Boolean(*truth))),
            Expression::Text(text) => Ok(Node::constant(Kind::Text, Value::Text(text.clone().into()))),
            Expression::Number(digits) => Node::number(digits),
            Expression::Field(name) => self.field(name),
            Expression::Parameter(_) => Err("Name a field here without the colon.".to_owned()),
            Expression::Not(_) => condition(Step::Not, of_kinds(operands, &[Kind::Boolean], "What follows NOT")?),
            Expression::IsNull(_) => condition(Step::IsNull, operands),
            Expression::Between(_) => condition(Step::Between, alike(operands)?.1),
            Expression::In(..) => condition(Step::In, alike(operands)?.1),
            Expression::Negative(_) => {
                binary(Operator::Subtract, [Node::number("0")?].into_iter().chain(operands).collect())
            }
            Expression::Binary(operator, _) => binary(*operator, operands),
            Expression::Case { subject, .. } => case(subject.is_some(), operands),
            Expression::Call(function, _) => call(*function, operands),
            Expression::Cast(_, to) => {
                operands[0].ensure_castable(*to)?;
                Ok(Node { kind: Kind::of(*to), step: Step::Cast(*to), operands })
            }
        }
    }

    /// The sentence on a name with spaces or signs that stands in `text` as it is.
    pub fn unquoted_name(&self, text: &str) -> Option<String> {
        let mut written =
            self.fields.iter().map(|field| (&field.name, name_in_expression(&field.name, Dialect::Standard)));
        let is_bare = |(name, written): &(&String, String)| {
            name.contains([' ', '-', '.', '%', '/', '(']) && text.contains(*name) && !text.contains(written)
        };
        written.find(is_bare).map(|(_, written)| format!("Put this name in double quotes: {written}."))
    }

    fn field(&mut self, name: &str) -> Compiled {
        let Some(position) = self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name)) else {
            let advice = intended(name, self.fields.iter().map(|field| field.name.as_str())).map_or_else(
                || "Text goes in single quotes, and a name with spaces in double ones.".to_owned(),
                |meant| format!("Did you mean {}?", quoted(meant)),
            );
            return Err(format!("There is no field {}. {advice}", quoted(name)));
        };
        if position >= self.place && self.fields[position].is_virtual() {
            return Err(format!("A computed field can use only the computed fields above it, and {name} is not."));
        }
        self.inputs.extend((!self.inputs.contains(&position)).then_some(position));
        Ok(Node { kind: Kind::of(self.fields[position].field_type), step: Step::Field(position), operands: Vec::new() })
    }
}

impl Node {
    fn constant(kind: Kind, value: Value<'static>) -> Self {
        Self { kind, step: Step::Constant(value), operands: Vec::new() }
    }

    fn number(digits: &str) -> Compiled {
        let number = Decimal::parse(digits.as_bytes()).map_err(|_| format!("{} is not a number.", quoted(digits)))?;
        let kind = match digits.split_once('.') {
            _ if digits.contains(['e', 'E']) => Kind::Decimal(None),
            Some((_, decimals)) => Kind::Decimal(decimals.len().try_into().ok()),
            None => Kind::Integer,
        };
        Ok(Self::constant(kind, Value::Number(number)))
    }

    fn constant_text(&self) -> Option<&str> {
        if let Step::Constant(Value::Text(text)) = &self.step { Some(text) } else { None }
    }

    /// As in SQL, a constant in quotes takes the type that its place needs. `what` starts the sentence on any other.
    pub(super) fn into_kind(self, wanted: Kind, what: &str) -> Compiled {
        let is_wider = matches!(
            (self.kind, wanted),
            (Kind::Integer | Kind::Decimal(_), Kind::Decimal(_)) | (Kind::Date, Kind::Timestamp)
        );
        if is_wider || self.kind == wanted || self.kind == Kind::Null {
            return Ok(self);
        }
        let Some(text) = self.constant_text() else {
            let advice = match (self.kind, wanted) {
                (Kind::Text, Kind::Date | Kind::Timestamp) => " Read it with to_date(…, 'DD/MM/YYYY').",
                (_, Kind::Boolean) => " Compare it with something.",
                _ => " Convert it with cast(… AS …).",
            };
            return Err(format!("{what} must be {}, and is {}.{advice}", wanted.noun(), self.kind.noun()));
        };
        let (kind, field_type) = match wanted {
            Kind::Boolean => (wanted, FieldType::Boolean),
            Kind::Integer => (wanted, FieldType::BIGINT),
            Kind::Date | Kind::Timestamp => (wanted, FieldType::Instant(None)),
            _ => (Kind::Decimal(None), FieldType::Decimal(None)),
        };
        let value = field_type.read(text).map_err(|_| format!("{what} must be {}, and is '{text}'.", wanted.noun()))?;
        Ok(Self::constant(kind, Value::read(value.into(), kind)))
    }

    /// Any value can be written as text.
    fn into_text(self) -> Self {
        if self.kind == Kind::Text {
            self
        } else {
            Self { kind: Kind::Text, step: Step::Cast(FieldType::Text), operands: vec![self] }
        }
    }

    pub(super) fn ensure_castable(&self, to: FieldType) -> Result<(), String> {
        let (from, wanted) = (self.kind, Kind::of(to));
        if matches!(from, Kind::Null | Kind::Text) || wanted == Kind::Text || from.is_time() == wanted.is_time() {
            return Ok(());
        }
        Err(format!("This is {}, which cannot become {to}. Change the type or the expression.", from.noun()))
    }
}

/// The last of `kinds` is for all the rest.
fn of_kinds(nodes: Vec<Node>, kinds: &[Kind], what: &str) -> Result<Vec<Node>, String> {
    let convert = |(index, node): (usize, Node)| match kinds[index.min(kinds.len() - 1)] {
        Kind::Text => Ok(node.into_text()),
        kind => node.into_kind(kind, what),
    };
    nodes.into_iter().enumerate().map(convert).collect()
}

/// Nodes that stand in for each other or are compared, with the kind that holds them all.
fn alike(nodes: Vec<Node>) -> Result<(Kind, Vec<Node>), String> {
    let typed = nodes.iter().filter(|node| node.constant_text().is_none()).map(|node| node.kind);
    let kind = typed.filter(|&kind| kind != Kind::Null).try_fold(None::<Kind>, |wide, kind| match wide {
        None => Ok(Some(kind)),
        Some(wide) if wide == kind => Ok(Some(kind)),
        Some(wide) if wide.is_time() && kind.is_time() => Ok(Some(Kind::Timestamp)),
        Some(wide) if wide.is_number() && kind.is_number() => {
            Ok(Some(Kind::Decimal(wide.decimals().zip(kind.decimals()).map(|(a, b)| a.max(b)))))
        }
        Some(wide) => Err(format!("This mixes {} with {}. Convert one with cast(… AS …).", wide.noun(), kind.noun())),
    })?;
    let has_text = nodes.iter().any(|node| node.kind == Kind::Text);
    let kind = kind.unwrap_or(if has_text { Kind::Text } else { Kind::Null });
    Ok((kind, nodes.into_iter().map(|node| node.into_kind(kind, "A value here")).collect::<Result<_, _>>()?))
}

fn binary(operator: Operator, operands: Vec<Node>) -> Compiled {
    let (what, [left, right]) = (format!("Each side of {}", operator.symbol()), [0, 1].map(|side| operands[side].kind));
    let (kind, operands) = match operator {
        Operator::And | Operator::Or => (Kind::Boolean, of_kinds(operands, &[Kind::Boolean], &what)?),
        Operator::Like => (Kind::Boolean, of_kinds(operands, &[Kind::Text], &what)?),
        Operator::Join => (Kind::Text, of_kinds(operands, &[Kind::Text], &what)?),
        _ if operator.precedence() == Operator::COMPARISON => (Kind::Boolean, alike(operands)?.1),
        Operator::Subtract if left == Kind::Date && matches!(right, Kind::Date | Kind::Text) => {
            (Kind::Integer, alike(operands)?.1)
        }
        Operator::Add | Operator::Subtract if left.is_time() => {
            (left, of_kinds(operands, &[left, Kind::Integer], "The number of days")?)
        }
        _ => {
            let operands = of_kinds(operands, &[Kind::Decimal(None)], &what)?;
            let decimals = operands[0].kind.decimals().zip(operands[1].kind.decimals());
            let kind = match operator {
                _ if operands.iter().all(|it| matches!(it.kind, Kind::Integer | Kind::Null)) => Kind::Integer,
                Operator::Multiply => Kind::Decimal(decimals.map(|(a, b)| a.saturating_add(b))),
                Operator::Divide | Operator::DivideExactly => Kind::Decimal(None),
                _ => Kind::Decimal(decimals.map(|(a, b)| a.max(b))),
            };
            (kind, operands)
        }
    };
    Ok(Node { kind, step: Step::Binary(operator), operands })
}

fn case(has_subject: bool, operands: Vec<Node>) -> Compiled {
    let (first, last) = (usize::from(has_subject), operands.len() - 1);
    let is_result = |index: usize| index == last || (index > first && (index - first) % 2 == 1);
    let (results, tests): (Vec<_>, Vec<_>) = operands.into_iter().enumerate().partition(|&(index, _)| is_result(index));
    let [results, tests] = [results, tests].map(|nodes| nodes.into_iter().map(|(_, node)| node).collect());
    let (kind, results) = alike(results)?;
    let tests = if has_subject { alike(tests)?.1 } else { of_kinds(tests, &[Kind::Boolean], "What follows WHEN")? };
    let (mut results, mut tests) = (results.into_iter(), tests.into_iter());
    let operands =
        (0..=last).filter_map(|index| if is_result(index) { results.next() } else { tests.next() }).collect();
    Ok(Node { kind, step: Step::Case { has_subject }, operands })
}

fn call(function: Function, mut operands: Vec<Node>) -> Compiled {
    let name = <&str>::from(function);
    let what = format!("A value for {name}");
    let (kind, operands) = match function {
        Function::Now | Function::UtcNow | Function::CurrentDate | Function::Uuid => {
            return Err(format!(
                "{name} would give another result each time that a delivery is checked. Use a constant."
            ));
        }
        Function::Coalesce | Function::Nullif => alike(operands)?,
        Function::Length => (Kind::Integer, of_kinds(operands, &[Kind::Text], &what)?),
        Function::Substring => (Kind::Text, of_kinds(operands, &[Kind::Text, Kind::Integer], &what)?),
        Function::Concat
        | Function::Lower
        | Function::Upper
        | Function::Replace
        | Function::Trim
        | Function::Ltrim
        | Function::Rtrim => (Kind::Text, of_kinds(operands, &[Kind::Text], &what)?),
        Function::AddDays => {
            let kind = if operands[0].kind == Kind::Timestamp { Kind::Timestamp } else { Kind::Date };
            return binary(Operator::Add, of_kinds(operands, &[kind, Kind::Integer], &what)?);
        }
        Function::Abs | Function::Round => {
            let operands = of_kinds(operands, &[Kind::Decimal(None), Kind::Integer], &what)?;
            let kind = match (operands[0].kind, operands.get(1).map(|places| &places.step)) {
                (kind, _) if function == Function::Abs || kind == Kind::Integer => kind,
                (_, None) => Kind::Decimal(Some(0)),
                (_, Some(Step::Constant(Value::Number(places)))) => {
                    Kind::Decimal(places.to_i64().and_then(|it| it.try_into().ok()))
                }
                _ => Kind::Decimal(None),
            };
            (kind, operands)
        }
        Function::ToDate | Function::ToTimestamp => {
            let pattern = operands.pop();
            let pattern = pattern
                .as_ref()
                .and_then(Node::constant_text)
                .ok_or(format!("The pattern for {name} is a constant, such as 'DD/MM/YYYY'."))?;
            let kind = if function == Function::ToDate { Kind::Date } else { Kind::Timestamp };
            return Ok(Node {
                kind,
                step: Step::Parse(DatePattern::new(pattern)?),
                operands: of_kinds(operands, &[Kind::Text], &what)?,
            });
        }
    };
    Ok(Node { kind, step: Step::Call(function), operands })
}
