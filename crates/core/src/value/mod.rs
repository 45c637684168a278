//! Exact numbers and times. Nothing here passes through floating point.

mod date_pattern;
mod decimal;
mod moment;
mod time;

pub use self::date_pattern::DatePattern;
pub use self::decimal::{DIGIT_LIMIT, Decimal, DecimalError, quotient};
pub use self::moment::{DateOrder, MONTHS, Moment};
pub use self::time::{TICKS_PER_DAY, TICKS_PER_SECOND, Time, TimeError, TimeUnit};
