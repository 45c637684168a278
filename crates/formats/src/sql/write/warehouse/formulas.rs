//! A compiled formula as SQL that gives what the browser gets. Where the browser reports an error, SQL would abort, so each
//! part comes with its fault, which counts only where the browser would have worked that part out.

use schemawright_core::formula::{Kind, Node, Step, Value};
use schemawright_core::sql::{Function, Operator};
use schemawright_core::table::{Family, Field, FieldType};

use super::Engine;
use super::engine::DECIMALS;
use super::moments::is_in_years;
use super::steps::Steps;
use super::values::{Outcome, working_decimals};

pub(super) struct Formulas<'a> {
    pub steps: &'a mut Steps,
    pub fields: &'a [Field],
    /// The name of each field's value.
    pub values: &'a [String],
}

/// Fails with a sentence.
type Written = Result<Outcome, String>;

impl Formulas<'_> {
    pub fn node(&mut self, node: &Node) -> Written {
        let engine = self.steps.engine;
        let operands: Vec<Outcome> = match self.as_doubles(node) {
            Some(doubles) => doubles,
            None => node.operands.iter().map(|it| self.node(it)).collect::<Result<_, _>>()?,
        };
        let values: Vec<&str> = operands.iter().map(|it| it.value.as_str()).collect();
        let is_text = node.operands.iter().any(|it| it.kind == Kind::Text);
        // PostgreSQL would order text by its locale.
        let ordered = |value: &str| {
            if is_text && engine == Engine::Postgres { format!("({value}) COLLATE \"C\"") } else { value.to_owned() }
        };
        let outcome = match &node.step {
            Step::Constant(value) => Outcome::sure(self.constant(value, node.kind)),
            Step::Field(field) => self.field(*field),
            Step::Not => Outcome::sure(format!("(NOT {})", values[0])),
            Step::IsNull => Outcome::sure(format!("({} IS NULL)", values[0])),
            Step::Between => Outcome::sure(format!("({} BETWEEN {} AND {})", ordered(values[0]), values[1], values[2])),
            Step::In => Outcome::sure(format!("({} IN ({}))", values[0], values[1..].join(", "))),
            Step::Binary(operator @ (Operator::And | Operator::Or)) => {
                let goes_on =
                    format!("{} IS NOT {}", values[0], if *operator == Operator::And { "FALSE" } else { "TRUE" });
                let second = operands[1].fault.as_ref().map(|fault| format!("CASE WHEN {goes_on} THEN {fault} END"));
                return Ok(Outcome {
                    value: format!("({} {} {})", values[0], operator.symbol(), values[1]),
                    fault: second,
                }
                .after(operands[0].fault.clone()));
            }
            Step::Case { has_subject } => return Ok(self.case(*has_subject, &operands)),
            Step::Call(Function::Coalesce) => {
                let tested = operands.iter().flat_map(|it| {
                    [Outcome { value: format!("{} IS NOT NULL", it.value), ..it.clone() }, Outcome::sure("NULL")]
                });
                let fault = self.case(false, &tested.chain([Outcome::sure("NULL")]).collect::<Vec<_>>()).fault;
                return Ok(Outcome { value: format!("COALESCE({})", values.join(", ")), fault });
            }
            Step::Binary(Operator::Like) => Outcome::sure(match engine {
                Engine::Postgres => format!("({} LIKE {} ESCAPE '')", values[0], values[1]),
                Engine::Duckdb => format!("({} LIKE {})", values[0], values[1]),
                Engine::Spark => format!(r"({} LIKE replace({}, '\\', '\\\\'))", values[0], values[1]),
            }),
            Step::Binary(operator) if node.kind == Kind::Boolean => {
                Outcome::sure(format!("({} {} {})", ordered(values[0]), operator.symbol(), values[1]))
            }
            Step::Binary(Operator::Join) => Outcome::sure(format!("({} || {})", values[0], values[1])),
            Step::Binary(_) if node.operands[1].kind.is_time() => {
                Outcome::sure(engine.days_between(values[1], values[0]))
            }
            Step::Binary(operator) if node.kind.is_time() => self.later(values[0], *operator, values[1], node.kind),
            Step::Binary(operator) => self.arithmetic(node, *operator, [values[0], values[1]]),
            Step::Call(function) => Outcome::sure(self.call(node, *function, &values)?),
            Step::Cast(to) => self.cast(values[0], node.operands[0].kind, *to),
            Step::Parse(pattern) => {
                let (text, moment) = (values[0], self.steps.by_pattern(values[0], pattern));
                let value = self
                    .steps
                    .name("parsed", if node.kind == Kind::Date { format!("CAST({moment} AS date)") } else { moment });
                failing_if_lost(value, &format!("{text} IS NOT NULL"))
            }
        };
        Ok(outcome.after(operands.into_iter().filter_map(|it| it.fault)))
    }

    /// Formulas have one type of number. A value that it cannot hold is a fault.
    fn field(&mut self, field: usize) -> Outcome {
        let (of, value, is_bounded) =
            (self.fields[field].field_type, &self.values[field], self.steps.engine != Engine::Postgres);
        if of.family() != Family::Float && !(is_bounded && working_decimals(of) < DECIMALS) {
            return Outcome::sure(value);
        }
        let exact = self.steps.name("exact", self.exact(value));
        failing_if_lost(exact, &format!("{value} IS NOT NULL"))
    }

    /// The operands of a test on floating-point fields and constants alone, which needs no exact type.
    fn as_doubles(&self, node: &Node) -> Option<Vec<Outcome>> {
        let double = self.steps.engine.stored_type(FieldType::Double);
        let operand = |operand: &Node| match &operand.step {
            Step::Field(field) if self.fields[*field].field_type.family() == Family::Float => {
                Some(Outcome::sure(&self.values[*field]))
            }
            Step::Constant(Value::Number(number)) => Some(Outcome::sure(format!("CAST('{number}' AS {double})"))),
            _ => None,
        };
        let is_test = node.kind == Kind::Boolean
            && matches!(node.step, Step::Binary(_) | Step::Between | Step::In | Step::IsNull);
        let has_field = node.operands.iter().any(|operand| matches!(operand.step, Step::Field(_)));
        node.operands.iter().map(operand).collect::<Option<_>>().filter(|_| is_test && has_field)
    }

    fn constant(&self, value: &Value<'_>, kind: Kind) -> String {
        let engine = self.steps.engine;
        match value {
            Value::Null => "NULL".to_owned(),
            Value::Boolean(truth) => truth.to_string().to_uppercase(),
            Value::Text(text) => engine.text(text),
            Value::Number(number) if number.to_string().len() <= DECIMALS as usize => format!("({number})"),
            Value::Number(number) => self.exact(&format!("'{number}'")),
            Value::Time(time) if kind == Kind::Date && *time == time.midnight() => {
                format!("DATE '{}'", time.in_sql(true))
            }
            Value::Time(time) => engine.timestamp(&time.in_sql(false)),
        }
    }

    fn exact(&self, value: &str) -> String {
        self.steps.engine.cast(value, &self.steps.engine.number_type(DECIMALS))
    }

    /// Any number as an integer that the engines' functions take.
    fn small(&mut self, number: &str, most: u32) -> String {
        let number = self.steps.name("count", self.exact(number));
        self.steps.name("count", format!("CAST(CASE WHEN {number} > {most} THEN {most} WHEN {number} < -{most} THEN -{most} ELSE {number} END AS integer)"))
    }

    fn case(&mut self, has_subject: bool, operands: &[Outcome]) -> Outcome {
        let (subject, rest) = operands.split_at(usize::from(has_subject));
        let (branches, otherwise) = (rest.as_chunks::<2>().0, &rest[rest.len() - 1]);
        let known = subject.first().map(|it| self.steps.name("subject", &it.value));
        let test = |when: &Outcome| {
            known.as_ref().map_or_else(|| when.value.clone(), |subject| format!("{subject} = {}", when.value))
        };
        let (mut value, mut fault, none) = ("CASE".to_owned(), "CASE".to_owned(), "NULL".to_owned());
        for [when, then] in branches {
            value = format!("{value} WHEN {} THEN {}", test(when), then.value);
            fault.extend(when.fault.iter().map(|it| format!(" WHEN {it} IS NOT NULL THEN {it}")));
            fault = format!("{fault} WHEN {} THEN {}", test(when), then.fault.as_ref().unwrap_or(&none));
        }
        let fault = format!("{fault} ELSE {} END", otherwise.fault.as_ref().unwrap_or(&none));
        let fault = rest.iter().any(|it| it.fault.is_some()).then(|| self.steps.name("fault", fault));
        Outcome { value: format!("{value} ELSE {} END", otherwise.value), fault }
            .after(subject.iter().filter_map(|it| it.fault.clone()))
    }

    fn later(&mut self, moment: &str, operator: Operator, days: &str, kind: Kind) -> Outcome {
        let (engine, days) = (self.steps.engine, self.small(days, 3_660_000));
        let (moment, count) =
            (self.steps.name("start", moment), format!("{}{days}", if operator == Operator::Add { "" } else { "-" }));
        let reached =
            if kind == Kind::Date { engine.plus_days(&moment, &count) } else { engine.plus(&moment, &count, true) };
        let start = if kind == Kind::Date { moment.clone() } else { format!("CAST({moment} AS date)") };
        let value = self
            .steps
            .name("later", format!("CASE WHEN {} THEN {reached} END", is_in_years(&engine.plus_days(&start, &count))));
        failing_if_lost(value, &format!("{moment} IS NOT NULL AND {days} IS NOT NULL"))
    }

    /// A result that the engine's decimals cannot hold is a fault, and a division by zero is NULL.
    fn arithmetic(&mut self, node: &Node, operator: Operator, sides: [&str; 2]) -> Outcome {
        let (engine, is_whole, symbol) = (self.steps.engine, node.kind == Kind::Integer, operator.symbol());
        let divides = !matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply);
        let [a, b] = sides.map(|side| self.exact(side));
        let b = if divides { format!("NULLIF({b}, 0)") } else { b };
        let [a, b] = [a, b].map(|side| self.steps.name("operand", side));
        let shifted = |side: &str| format!("CAST(replace(CAST({side} AS text), '.', '') AS hugeint)");
        let sql = match (engine, symbol) {
            (Engine::Postgres, "/") if is_whole => format!("div({a}, {b})"),
            (Engine::Postgres, "/") => format!("round(round({a}, 40) / {b}, 30)"),
            (Engine::Postgres, _) => format!("({a} {symbol} {b})"),
            // DuckDB adds up the decimals of a product, and divides in floating point.
            (Engine::Duckdb, "*") => {
                let [a, b] = [(&a, 0), (&b, 1)].map(|(side, at)| {
                    if node.operands[at].kind == Kind::Integer {
                        engine.cast(side, &engine.number_type(0))
                    } else {
                        side.clone()
                    }
                });
                format!("TRY({a} * {b})")
            }
            (Engine::Duckdb, "/") if is_whole => format!("TRY({} // {})", shifted(&a), shifted(&b)),
            (Engine::Duckdb, "/") => format!(
                "TRY(CAST({} * 10000000000000 // {} AS decimal(38,0)) * 0.0000000000001)",
                shifted(&a),
                shifted(&b)
            ),
            (Engine::Duckdb, _) => format!("TRY({a} {symbol} {b})"),
            (Engine::Spark, "/") if is_whole => format!("try_divide(try_subtract({a}, {a} % {b}), {b})"),
            // Spark rounds a product or a quotient to six decimals, so it is given a million times as much.
            (Engine::Spark, "*" | "/") => {
                let function = if divides { "try_divide" } else { "try_multiply" };
                format!("TRY_CAST({function}(try_multiply({a}, 1000000), {b}) AS decimal(31,6)) * 0.000001")
            }
            (Engine::Spark, "%") => format!("{a} % {b}"),
            (Engine::Spark, _) => format!("TRY_CAST({a} AS decimal(37,12)) {symbol} TRY_CAST({b} AS decimal(37,12))"),
        };
        if engine == Engine::Postgres {
            return Outcome::sure(sql);
        }
        let value = self.steps.name("result", self.exact(&sql));
        failing_if_lost(value, &format!("{a} IS NOT NULL AND {b} IS NOT NULL"))
    }

    fn call(&mut self, node: &Node, function: Function, values: &[&str]) -> Result<String, String> {
        let (engine, first) = (self.steps.engine, values[0]);
        let constant = |index: usize| {
            if let Step::Constant(Value::Number(it)) = &node.operands.get(index)?.step { it.to_i64() } else { None }
        };
        let name = <&str>::from(function);
        Ok(match function {
            Function::Concat => {
                format!("({})", values.iter().map(|it| format!("COALESCE({it}, '')")).collect::<Vec<_>>().join(" || "))
            }
            Function::Upper | Function::Lower if engine == Engine::Postgres => {
                format!("({name}(({first}) COLLATE \"und-x-icu\") COLLATE \"C\")")
            }
            Function::Upper if engine == Engine::Duckdb => format!("upper(replace({first}, 'ß', 'SS'))"),
            Function::Trim | Function::Ltrim | Function::Rtrim => {
                let side = match function {
                    Function::Ltrim => "LEADING",
                    Function::Rtrim => "TRAILING",
                    _ => "BOTH",
                };
                format!("trim({side} {} FROM {first})", values.get(1).unwrap_or(&"' '"))
            }
            Function::Round if values.len() == 1 => self.rounded(first, 0),
            Function::Round => match constant(1) {
                Some(places) => self.rounded(first, places),
                None if engine == Engine::Postgres => {
                    format!("round({}, {})", self.exact(first), self.small(values[1], 1000))
                }
                None => return Err(format!("{} rounds only to a constant number of decimals.", engine.label())),
            },
            Function::Substring => match (constant(1), constant(2)) {
                (Some(start @ 1..1_000_000), None) if values.len() == 2 => format!("substr({first}, {start})"),
                (Some(start @ 1..1_000_000), Some(length @ 0..1_000_000)) => {
                    format!("substr({first}, {start}, {length})")
                }
                _ => self.substring(first, values[1], values.get(2).copied()),
            },
            Function::Abs => format!("abs({})", self.exact(first)),
            _ => format!("{name}({})", values.join(", ")),
        })
    }

    fn rounded(&self, number: &str, places: i64) -> String {
        if self.steps.engine == Engine::Postgres {
            return format!("round({}, {})", self.exact(number), places.clamp(-1000, 1000));
        }
        self.exact(&format!("round(TRY_CAST({number} AS decimal(37,12)), {})", places.clamp(-25, DECIMALS.into())))
    }

    /// A negative start counts from the end, and a negative length goes backwards.
    fn substring(&mut self, text: &str, start: &str, length: Option<&str>) -> String {
        let (text, start) = (self.steps.name("whole", self.steps.engine.as_text(text)), self.small(start, 500_000_000));
        let from = self
            .steps
            .name("from", format!("CASE WHEN {start} < 0 THEN length({text}) + {start} ELSE {start} - 1 END"));
        let to =
            length.map_or(format!("length({text})"), |length| format!("{from} + {}", self.small(length, 500_000_000)));
        let [from, to] = [from, to].map(|at| self.steps.name("at", format!("CASE WHEN {at} < 0 THEN 0 ELSE {at} END")));
        format!("substr({text}, least({from}, {to}) + 1, abs({to} - {from}))")
    }

    /// Unlike storing in a field, a cast cuts text to its length, and rounds a number that was text.
    fn cast(&mut self, value: &str, from: Kind, to: FieldType) -> Outcome {
        match (from, to.family(), to.length()) {
            (_, Family::Text, None) => Outcome::sure(self.steps.spelt(value, from)),
            (_, Family::Text, Some(length)) => {
                Outcome::sure(format!("substr({}, 1, {length})", self.steps.spelt(value, from)))
            }
            (Kind::Text, Family::Decimal | Family::Float, _) => {
                let number = self.stored(value, from, FieldType::Decimal(None)).value;
                let is_lost = failing_if_lost(number.clone(), &format!("{value} IS NOT NULL")).fault;
                self.stored(
                    &number,
                    Kind::Decimal(None),
                    if to.family() == Family::Float { FieldType::Decimal(None) } else { to },
                )
                .after(is_lost)
            }
            (_, Family::Float, _) => self.stored(value, from, FieldType::Decimal(None)),
            _ => self.stored(value, from, to),
        }
    }

    /// As a field of the type `to` has it: a number is rounded to its decimals, and nothing is cut.
    pub fn stored(&mut self, value: &str, from: Kind, to: FieldType) -> Outcome {
        let (engine, kind) = (self.steps.engine, Kind::of(to));
        let text = match from {
            Kind::Date | Kind::Timestamp if kind == Kind::Date => {
                return Outcome::sure(format!("CAST({value} AS date)"));
            }
            Kind::Boolean if kind == Kind::Boolean => return Outcome::sure(value),
            _ if from.is_number() && kind == Kind::Boolean => return Outcome::sure(format!("({value} <> 0)")),
            Kind::Boolean if kind.is_number() => format!("CASE {value} WHEN TRUE THEN '1' WHEN FALSE THEN '0' END"),
            _ if from.is_number() && kind.is_number() => {
                engine.as_text(kind.decimals().map_or_else(|| self.exact(value), |it| self.rounded(value, it.into())))
            }
            Kind::Text if to.family() != Family::Text => self.steps.trimmed(&engine.as_text(value)),
            _ => self.steps.spelt(value, from),
        };
        self.steps.read(&text, to, None)
    }
}

/// `value` is NULL for a fault, given that it `had_input`.
fn failing_if_lost(value: String, had_input: &str) -> Outcome {
    Outcome { fault: Some(format!("CASE WHEN {value} IS NULL AND {had_input} THEN 'type' END")), value }
}
