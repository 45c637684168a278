//! Exact decimals for SQLite, which keeps them as text: an order, and arithmetic.

use bigdecimal::{BigDecimal, RoundingMode, Zero};
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::{Connection, Error, Result};
use schemawright_core::table::FieldType;
use schemawright_core::value::{Decimal, quotient};

use crate::columns::spelt;

type Operation = fn(BigDecimal, BigDecimal) -> Option<BigDecimal>;

/// As in SQLite's own arithmetic, a division by zero is null.
const OPERATIONS: [(&str, Operation); 5] = [
    ("decimal_add", |a, b| Some(a + b)),
    ("decimal_sub", |a, b| Some(a - b)),
    ("decimal_mul", |a, b| Some(a * b)),
    ("decimal_div", quotient),
    ("decimal_mod", |a, b| (!b.is_zero()).then(|| a % b)),
];

pub(crate) fn teach(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    connection.create_collation("decimal", |a, b| {
        let number = |text| Decimal::parse(str::as_bytes(text)).map_err(|_| text);
        number(a).cmp(&number(b))
    })?;
    for (name, operation) in OPERATIONS {
        connection.create_scalar_function(name, 2, flags, move |call| {
            Ok(argument(call, 0)?.zip(argument(call, 1)?).and_then(|(a, b)| operation(a, b)).as_ref().map(shortest))
        })?;
    }
    connection
        .create_scalar_function("decimal_abs", 1, flags, |call| Ok(argument(call, 0)?.map(|it| shortest(&it.abs()))))?;
    for count in [1, 2] {
        connection.create_scalar_function("decimal_round", count, flags, |call| {
            let decimals = if call.len() > 1 { call.get::<i16>(1)? } else { 0 };
            Ok(argument(call, 0)?
                .map(|it| it.with_scale_round(decimals.into(), RoundingMode::HalfUp).to_plain_string()))
        })?;
    }
    connection.create_aggregate_function("decimal_sum", 1, flags, Sum)
}

fn argument(call: &Context<'_>, index: usize) -> Result<Option<BigDecimal>> {
    let read = |text: String| {
        let digits =
            FieldType::Decimal(None).read(&text).map_err(|misfit| Error::UserFunctionError(misfit.message.into()))?;
        // As it is written, a number keeps its count of decimals.
        (if text.contains(['e', 'E']) { &digits } else { text.trim() })
            .parse::<BigDecimal>()
            .map_err(|error| Error::UserFunctionError(error.into()))
    };
    spelt(call.get_raw(index), FieldType::Decimal(None)).map(read).transpose()
}

fn shortest(number: &BigDecimal) -> String {
    number.normalized().to_plain_string()
}

struct Sum;

impl Aggregate<Option<BigDecimal>, Option<String>> for Sum {
    fn init(&self, _: &mut Context<'_>) -> Result<Option<BigDecimal>> {
        Ok(None)
    }

    fn step(&self, call: &mut Context<'_>, sum: &mut Option<BigDecimal>) -> Result<()> {
        if let Some(number) = argument(call, 0)? {
            *sum.get_or_insert_default() += number;
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, sum: Option<Option<BigDecimal>>) -> Result<Option<String>> {
        Ok(sum.flatten().map(|sum| sum.to_plain_string()))
    }
}
