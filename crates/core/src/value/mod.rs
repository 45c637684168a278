//! Exact numbers and times. Nothing here passes through floating point.

mod decimal;
mod moment;
mod time;

pub use self::decimal::{DIGIT_LIMIT, Decimal, DecimalError};
pub use self::moment::{DateOrder, Moment};
pub use self::time::{Time, TimeError, TimeUnit};
