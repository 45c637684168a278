//! A model's expressions in a dialect, with the same meaning in each.

use std::cell::Cell;

use schemawright_core::sql::Dialect::{Bigquery, Mysql, Postgres, Spanner, Sqlite, Sqlserver};
use schemawright_core::sql::{Expression, Function, Lexer, Operator, replace_names};
use schemawright_core::table::{Family, Field, FieldType, Table};

use super::spelling::Spelling;

/// How many parts an expression may grow to, once the virtual fields that it uses are written out in it.
const PART_LIMIT: u32 = 3000;
/// The precedence of what needs no parentheses anywhere.
const ATOM: u8 = 9;

/// SQL, and the precedence of its outermost operator.
type Written = Result<(String, u8), String>;

pub(super) struct Writer<'a> {
    spelling: Spelling,
    pub(super) table: &'a Table,
    parts: Cell<u32>,
    /// How many parts the expressions around this one have taken.
    outer_parts: u32,
}

impl<'a> Writer<'a> {
    pub fn new(spelling: Spelling, table: &'a Table) -> Self {
        Self { spelling, table, parts: Cell::new(0), outer_parts: 0 }
    }

    /// A check, or the condition of an index. Fails with the reason why the dialect cannot say it.
    pub fn condition(&self, text: &str) -> Result<String, String> {
        self.translate(text, |expression| self.test(expression, 0))
    }

    /// The formula or the default of `field`.
    pub fn value_of(&self, field: &Field, text: &str) -> Result<String, String> {
        self.translate(text, |expression| match (expression, field.field_type) {
            (Expression::Call(Function::Now, _), FieldType::Text) if text.to_lowercase().starts_with("strftime") => {
                Err("The dialects differ on how a time is formatted.".to_owned())
            }
            (Expression::Call(Function::Now, _), _) => Ok(self.spelling.now(field)),
            (Expression::Call(Function::UtcNow, _), _) => Ok(self.spelling.utc_now(field)),
            (_, FieldType::Decimal(Some((_, decimals)))) if self.spelling.dialect == Sqlite => {
                self.call(Function::Round, &[expression.clone(), Expression::Number(decimals.to_string())])
            }
            (_, field_type) if field_type.family() == Family::Text => self.as_text(expression, 0),
            _ => self.value(expression, 0),
        })
    }

    /// What cannot be translated can still be written for the dialect that it came from.
    fn translate(
        &self,
        text: &str,
        write: impl FnOnce(&Expression) -> Result<String, String>,
    ) -> Result<String, String> {
        self.parts.set(self.outer_parts);
        let dialect = self.table.dialect;
        Expression::parse(text, dialect).and_then(|expression| write(&expression)).or_else(|why| {
            // A qualified name is that of a function or a type that was created beside the table, and is not here.
            if dialect != self.spelling.dialect || Lexer::new(text, dialect).any(|token| token.is(".")) {
                return Err(why);
            }
            Ok(replace_names(text, dialect, |name| {
                self.table.field_like(name).map(|it| self.spelling.identifier(&it.name))
            }))
        })
    }

    /// SQL Server keeps conditions and values apart.
    fn test(&self, expression: &Expression, floor: u8) -> Result<String, String> {
        if self.spelling.dialect == Sqlserver && !expression.is_condition() {
            return Ok(format!("{} = 1", self.value(expression, ATOM)?));
        }
        self.write(expression).map(|written| enclosed(written, floor))
    }

    fn value(&self, expression: &Expression, floor: u8) -> Result<String, String> {
        if self.spelling.dialect == Sqlserver && expression.is_condition() {
            let (before, test) = (self.parts.get(), self.test(expression, 0)?);
            self.count(self.parts.get() - before)?;
            return Ok(format!("CAST(CASE WHEN {test} THEN 1 WHEN NOT ({test}) THEN 0 END AS bit)"));
        }
        self.write(expression).map(|written| enclosed(written, floor))
    }

    fn count(&self, parts: u32) -> Result<(), String> {
        self.parts.update(|before| before + parts);
        if self.parts.get() > PART_LIMIT { Err(format!("It is past the limit of {PART_LIMIT} parts.")) } else { Ok(()) }
    }

    fn write(&self, expression: &Expression) -> Written {
        self.count(1)?;
        let atom = |sql: String| Ok((sql, ATOM));
        let comparison = |sql: String| Ok((sql, Operator::COMPARISON));
        match expression {
            Expression::Null => atom("NULL".to_owned()),
            Expression::Boolean(boolean) => atom(self.spelling.boolean(*boolean).to_owned()),
            Expression::Number(digits) => Ok((digits.clone(), if digits.starts_with('-') { 7 } else { ATOM })),
            Expression::Text(text) => atom(self.spelling.text(text)),
            Expression::Parameter(name) => Err(format!(":{name} has no value here.")),
            Expression::Field(name) => match self.table.field_like(name).ok_or_else(|| self.table.lacks(name).0)? {
                // Not every engine lets one generated column use another.
                field if field.is_virtual() => {
                    let inner = Self { outer_parts: self.parts.get(), ..Self::new(self.spelling, self.table) };
                    let formula = inner.value_of(field, &field.formula)?;
                    self.parts.set(inner.parts.get());
                    Ok((formula, 0))
                }
                field => atom(self.spelling.identifier(&field.name)),
            },
            Expression::Not(inner) => match &**inner {
                Expression::IsNull(value) => comparison(format!("{} IS NOT NULL", self.value(value, ATOM)?)),
                _ => Ok((format!("NOT {}", self.test(inner, ATOM)?), Operator::NOT)),
            },
            Expression::Negative(inner) => self.binary(Operator::Subtract, &Expression::Number("0".to_owned()), inner),
            Expression::IsNull(inner) => comparison(format!("{} IS NULL", self.value(inner, ATOM)?)),
            Expression::Binary(operator, sides) => self.binary(*operator, &sides[0], &sides[1]),
            Expression::Between(_) => {
                let parts = self.compared(&expression.operands())?;
                comparison(format!("{} BETWEEN {} AND {}", parts[0], parts[1], parts[2]))
            }
            Expression::In(..) => {
                let parts = self.compared(&expression.operands())?;
                comparison(format!("{} IN ({})", parts[0], parts[1..].join(", ")))
            }
            Expression::Case { subject, branches, otherwise } => {
                atom(self.case(subject.as_deref(), branches, otherwise)?)
            }
            Expression::Cast(inner, field_type) => self.cast(&self.made_to_fit(inner, *field_type)?, *field_type),
            Expression::Call(function, arguments) => atom(self.call(*function, arguments)?),
        }
    }

    fn binary(&self, operator: Operator, left: &Expression, right: &Expression) -> Written {
        let (symbol, precedence) = (operator.symbol(), operator.precedence());
        let sql = match operator {
            Operator::Or | Operator::And => {
                format!("{} {symbol} {}", self.test(left, precedence)?, self.test(right, precedence)?)
            }
            Operator::Like => format!("{} LIKE {}", self.as_text(left, ATOM)?, self.as_text(right, ATOM)?),
            _ if precedence == Operator::COMPARISON => self.compared(&[left, right])?.join(&format!(" {symbol} ")),
            _ if self.family_of(operator, left, right) == Some(Family::Text) => {
                let (mut parts, mut first) = (vec![right], left);
                while let Expression::Binary(Operator::Join, sides) = first {
                    parts.push(&sides[1]);
                    first = &sides[0];
                }
                let parts = parts.into_iter().chain([first]).rev().map(|part| self.as_text(part, ATOM));
                return Ok(self.joined(&parts.collect::<Result<Vec<_>, _>>()?));
            }
            _ => return self.arithmetic(operator, left, right),
        };
        Ok((sql, precedence))
    }

    fn joined(&self, parts: &[String]) -> (String, u8) {
        match self.spelling.dialect {
            Mysql => (format!("CONCAT({})", parts.join(", ")), ATOM),
            Sqlserver => (parts.join(" + "), Operator::Join.precedence()),
            _ => (parts.join(" || "), Operator::Join.precedence()),
        }
    }

    fn arithmetic(&self, operator: Operator, left: &Expression, right: &Expression) -> Written {
        let families = [left, right].map(|side| self.family(side));
        if families.contains(&Some(Family::Time)) {
            return Err("The dialects differ on arithmetic with dates.".to_owned());
        }
        if self.spelling.has_decimals && self.family_of(operator, left, right) == Some(Family::Decimal) {
            let name = match operator {
                Operator::Add => "add",
                Operator::Subtract => "sub",
                Operator::Multiply => "mul",
                Operator::Remainder => "mod",
                _ => "div",
            };
            return Ok((format!("decimal_{name}({}, {})", self.number(left, 0)?, self.number(right, 0)?), ATOM));
        }
        let (dialect, precedence) = (self.spelling.dialect, operator.precedence());
        let (left, right) = (self.number(left, precedence)?, self.number(right, precedence + 1)?);
        let is_whole = families == [Some(Family::Integer); 2];
        let sql = match (operator, dialect) {
            (Operator::Divide, Mysql) if is_whole => format!("{left} DIV {right}"),
            (Operator::Divide, Bigquery | Spanner) if is_whole => format!("DIV({left}, {right})"),
            (Operator::DivideExactly, _) if is_whole && dialect.truncates_division() => {
                format!("{left} * 1.0 / {right}")
            }
            (Operator::Remainder, Bigquery | Spanner) => format!("MOD({left}, {right})"),
            _ => format!("{left} {} {right}", operator.symbol()),
        };
        Ok((sql, precedence))
    }

    /// An operand of arithmetic. SQLite keeps decimals as text.
    fn number(&self, expression: &Expression, floor: u8) -> Result<String, String> {
        match (self.family(expression), expression) {
            (Some(Family::Decimal), Expression::Number(digits)) if self.spelling.has_decimals => {
                Ok(format!("'{digits}'"))
            }
            (Some(Family::Decimal), Expression::Field(_))
                if self.spelling.dialect == Sqlite && !self.spelling.has_decimals =>
            {
                Ok(format!("CAST({} AS REAL)", self.value(expression, 0)?))
            }
            _ => self.value(expression, floor),
        }
    }

    /// The operands of a comparison, with the constants among them spelt as the field that they are compared with is.
    fn compared(&self, operands: &[&Expression]) -> Result<Vec<String>, String> {
        let is_decimal = operands.iter().any(|operand| self.family(operand) == Some(Family::Decimal));
        let field = operands
            .iter()
            .find_map(|it| if let Expression::Field(name) = it { self.table.field_like(name) } else { None });
        let field_type =
            field.map(|field| field.field_type).filter(|it| matches!(it.family(), Family::Boolean | Family::Time));
        let is_instant = |it: &&Expression| matches!(it, Expression::Field(name) if self.table.field_like(name).is_some_and(|it| matches!(it.field_type, FieldType::Instant(_))));
        // SQLite compares text, in which an instant's Z sorts after a point. Spelt as a timestamp, it sorts by time.
        let has_instants = self.spelling.dialect == Sqlite && operands.iter().any(is_instant);
        let as_timestamp =
            |sql: String| if has_instants { format!("replace(rtrim({sql}, 'Z'), 'T', ' ')") } else { sql };
        let write = |operand: &&Expression| match (operand.constant(), field_type) {
            (Some(constant), Some(field_type)) => Ok(self.spelling.value(field_type, constant)),
            (Some(constant), _) if is_decimal && self.spelling.has_decimals => Ok(self.spelling.text(constant)),
            _ if is_decimal && self.spelling.has_decimals => {
                Ok(format!("CAST({} AS TEXT) COLLATE decimal", self.value(operand, 0)?))
            }
            (None, _) if is_decimal && self.spelling.dialect == Sqlite => {
                Ok(format!("CAST({} AS REAL)", self.value(operand, 0)?))
            }
            _ => self.value(operand, Operator::COMPARISON + 1),
        };
        operands.iter().map(|operand| write(operand).map(as_timestamp)).collect()
    }

    fn case(
        &self,
        subject: Option<&Expression>,
        branches: &[[Expression; 2]],
        otherwise: &Expression,
    ) -> Result<String, String> {
        let mut words = vec!["CASE".to_owned()];
        for [when, then] in branches {
            let test =
                subject.map_or_else(|| self.test(when, 0), |it| Ok(self.binary(Operator::Equal, it, when)?.0))?;
            words.push(format!("WHEN {test} THEN {}", self.value(then, 0)?));
        }
        if *otherwise != Expression::Null {
            words.push(format!("ELSE {}", self.value(otherwise, 0)?));
        }
        Ok(words.join(" ") + " END")
    }

    fn as_text(&self, expression: &Expression, floor: u8) -> Result<String, String> {
        self.cast(expression, FieldType::Text).map(|written| enclosed(written, floor))
    }

    /// `value`, cut or rounded as a cast in the table's own dialect does it, where this dialect's cast would not.
    fn made_to_fit(&self, value: &Expression, field_type: FieldType) -> Result<Expression, String> {
        let (from, to) = (self.table.dialect, self.spelling.dialect);
        let call = |function, numbers: &[u32]| {
            let numbers = numbers.iter().map(|number| Expression::Number(number.to_string()));
            Expression::Call(function, [value.clone()].into_iter().chain(numbers).collect())
        };
        let has_fraction = matches!(self.family(value), Some(Family::Decimal | Family::Float));
        let truncates = |dialect| matches!(dialect, Sqlite | Sqlserver);
        Ok(match field_type {
            FieldType::Char(length @ 2..) | FieldType::Varchar(length @ 2..) if from != Sqlite => {
                call(Function::Substring, &[1, length])
            }
            FieldType::Decimal(Some((_, decimals))) if to == Sqlite && from != Sqlite => {
                call(Function::Round, &[decimals])
            }
            FieldType::Integer { .. } if has_fraction && truncates(to) && !truncates(from) => {
                call(Function::Round, &[0])
            }
            FieldType::Integer { .. } if has_fraction && truncates(from) && !truncates(to) => {
                return Err("Its cast to an integer rounds, and does not drop the fraction.".to_owned());
            }
            _ => value.clone(),
        })
    }

    fn cast(&self, inner: &Expression, field_type: FieldType) -> Written {
        let (from, to) = (self.family(inner), field_type.family());
        if to == Family::Text && from.is_none_or(|from| from == to) {
            return self.write(inner);
        }
        let name = match (self.spelling.dialect, to) {
            (Postgres, Family::Text) if from == Some(Family::Time) => {
                return Err("How PostgreSQL writes a time as text depends on the session.".to_owned());
            }
            (Sqlite, Family::Decimal) if self.spelling.has_decimals => "TEXT".to_owned(),
            (Sqlite, Family::Decimal) => "REAL".to_owned(),
            (Sqlite, Family::Time) if field_type == FieldType::Date => {
                return Ok((format!("date({})", self.value(inner, 0)?), ATOM));
            }
            (Sqlite | Mysql, Family::Time | Family::Boolean | Family::Binary | Family::Uuid)
                if field_type != FieldType::Date =>
            {
                return Err(format!("It has no cast to {}.", field_type.name()));
            }
            (Mysql, Family::Text) => "CHAR".to_owned(),
            (Mysql, Family::Integer) => "SIGNED".to_owned(),
            (Mysql | Sqlserver, Family::Decimal) if field_type.length().is_none() => "decimal(38,10)".to_owned(),
            (Sqlserver, Family::Text) => "nvarchar(4000)".to_owned(),
            (Bigquery | Spanner, _) => self.spelling.bare_type(field_type),
            _ => self.spelling.type_name(field_type),
        };
        Ok((format!("CAST({} AS {name})", self.value(inner, 0)?), ATOM))
    }

    fn call(&self, function: Function, arguments: &[Expression]) -> Result<String, String> {
        let dialect = self.spelling.dialect;
        let first = arguments.first().and_then(|first| self.family(first));
        let write = |(index, argument)| match function {
            Function::Abs | Function::Round => self.number(argument, 0),
            Function::Coalesce | Function::Nullif => self.value(argument, 0),
            Function::Substring if index > 0 => self.value(argument, 0),
            _ => self.as_text(argument, 0),
        };
        let mut arguments = arguments.iter().enumerate().map(write).collect::<Result<Vec<_>, _>>()?;
        let name = match (function, dialect) {
            (Function::Now, _) => return Ok(self.spelling.now(&Field::new("", FieldType::Timestamp(Some(0))))),
            (Function::UtcNow, _) => return Ok(self.spelling.utc_now(&Field::new("", FieldType::Timestamp(Some(0))))),
            (Function::CurrentDate, _) => return Ok(self.spelling.today().to_owned()),
            _ if function.is_for_repairs() => return Err(format!("Not every dialect has {}.", <&str>::from(function))),
            (Function::Uuid, _) => return Ok(self.spelling.uuid().to_owned()),
            (Function::Concat, _) => {
                let parts: Vec<String> = arguments.iter().map(|part| format!("COALESCE({part}, '')")).collect();
                return Ok(enclosed(self.joined(&parts), ATOM));
            }
            (Function::Abs | Function::Round, _) if self.spelling.has_decimals => {
                let is_exact = first != Some(Family::Integer) || arguments.len() > 1;
                let is_exact = is_exact && (first != Some(Family::Float) || function == Function::Round);
                format!("{}{}", if is_exact { "decimal_" } else { "" }, <&str>::from(function))
            }
            (Function::Round, Postgres) if first == Some(Family::Float) => {
                arguments[0] = format!("CAST({} AS numeric)", arguments[0]);
                "ROUND".to_owned()
            }
            (Function::Round | Function::Substring, Sqlserver) => {
                let (count, last) = if function == Function::Round { (2, "0") } else { (3, "2147483647") };
                arguments.resize(count, last.to_owned());
                <&str>::from(function).to_uppercase()
            }
            (Function::Length, Mysql) => "CHAR_LENGTH".to_owned(),
            (Function::Length, Sqlserver) => "LEN".to_owned(),
            (Function::Substring, _) => "SUBSTR".to_owned(),
            _ => <&str>::from(function).to_uppercase(),
        };
        Ok(format!("{name}({})", arguments.join(", ")))
    }
}

fn enclosed((sql, precedence): (String, u8), floor: u8) -> String {
    if precedence < floor { format!("({sql})") } else { sql }
}
