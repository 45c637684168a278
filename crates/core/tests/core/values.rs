//! Exact numbers and times, against the libraries that are slower but know better.

use bigdecimal::BigDecimal;
use proptest::prelude::*;
use schemawright_core::value::{Decimal, DecimalError, Time, TimeUnit};

const NUMBER: &str = r"-?[0-9]{1,22}(\.[0-9]{1,22})?(e-?[0-9]{1,2})?|-?[0-9]{1,4}(\.[0-9]{1,3})?";

fn both(text: &str) -> (Decimal, BigDecimal) {
    (Decimal::parse(text.as_bytes()).unwrap(), text.parse().unwrap())
}

#[test]
fn enormous_numbers_are_refused_without_being_written_out() {
    for text in [
        "1e1101",
        "1e-1101",
        "1e999999999",
        "1e99999999999999999999",
        "-1e-9223372036854775808",
        "10e9223372036854775807",
    ] {
        assert_eq!(Decimal::parse(text.as_bytes()), Err(DecimalError::TooLong), "{text}");
    }
    for text in ["", "-", ".", "1.2.3", "1e", "e1", "1_000", "0x1", " 1", "--1", "NaN"] {
        assert_eq!(Decimal::parse(text.as_bytes()), Err(DecimalError::Malformed), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn arithmetic_and_order_equal_bigdecimal(value in NUMBER, scale in NUMBER, offset in NUMBER) {
        let ((value, big_value), (scale, big_scale), (offset, big_offset)) = (both(&value), both(&scale), both(&offset));
        prop_assert_eq!(value.cmp(&scale), big_value.cmp(&big_scale));
        let twice = value.scaled(&scale, &offset).scaled(&scale, &offset);
        let expected = (big_value * &big_scale + &big_offset) * big_scale + big_offset;
        prop_assert_eq!(twice.to_string(), expected.normalized().to_plain_string());
    }

    #[test]
    fn unix_times_are_written_as_jiff_writes_them(micros in -62_135_596_800_000_000..253_402_000_000_000_000_i64) {
        let expected = jiff::Timestamp::from_microsecond(micros).unwrap();
        prop_assert_eq!(Time::from_unix(micros, TimeUnit::Microseconds).unwrap().to_string(), expected.to_string());
    }

    #[test]
    fn rfc_3339_is_read_as_jiff_reads_it(
        text in r"[1-8][0-9]{3}-[01][0-9]-[0-3][0-9]T[0-2][0-9]:[0-6][0-9]:[0-5][0-9](\.[0-9]{1,9})?(Z|[+-][01][0-9]:[0-5][0-9])",
    ) {
        let expected = text.parse::<jiff::Timestamp>().ok().map(|time| time.to_string());
        prop_assert_eq!(Time::parse(text.as_bytes()).ok().map(|time| time.to_string()), expected);
    }
}
