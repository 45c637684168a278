//! Expressions, against SQLite where it has the same function, and by example where it has not.

use std::borrow::Cow;

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use rusqlite::types::Value;
use schemawright_core::formula::Formula;
use schemawright_core::table::{Field, FieldType};

use crate::seeded;

const FIELDS: [(&str, &str); 6] =
    [("a", "integer"), ("b", "integer"), ("s", "text"), ("t", "text"), ("price", "decimal(8,2)"), ("day", "date")];

fn evaluate(text: &str, row: [Option<&str>; 6]) -> Result<Option<String>, String> {
    let result = Field { formula: text.to_owned(), ..Field::new("result", FieldType::Text) };
    let fields: Vec<_> =
        FIELDS.iter().map(|(name, of)| Field::new(name, of.parse().unwrap())).chain([result]).collect();
    Formula::of_field(&fields, FIELDS.len())?
        .value(&row.map(|it| it.map(Cow::from)), FieldType::Text)
        .map_err(|it| it.message)
}

fn examples(texts: &str) -> String {
    let row = [Some("7"), None, Some(" 25.04.2031 "), Some("007"), Some("1.5"), Some("2031-02-28")];
    let line = |text: &str| {
        format!("{text} → {}", evaluate(text, row).map_or_else(|why| why, |it| it.unwrap_or("NULL".to_owned())))
    };
    texts.lines().map(str::trim).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn numbers_are_exact_and_dates_follow_the_calendar() {
    assert_snapshot!(examples(
        "0.1 * 3 = 0.3
        price * 1.19 || ' ' || price
        round(2.675, 2) || ' ' || round(-a * 5, -1) || ' ' || cast(2.5 AS integer)
        (a / 2) || ' ' || (a / 2.0) || ' ' || (1 / 3.0)
        9007199254740993 + 2
        price / 0
        concat(s, b, a)
        trim(LEADING '0' FROM t) || substring(s FROM 2 FOR 2)
        to_date(s, 'DD.MM.YYYY') - day
        add_days(day, 1) = '2031-03-01'
        to_timestamp('Apr 3, 31 2:05 pm', 'Mon DD, YY HH12:MI AM')
        cast(t AS integer) + cast('1.555' AS decimal(5,2))
        to_date(s, 'MM.DD.YYYY')
        cast(s AS integer)
        add_days(day, 3000000)"
    ), @r#"
    0.1 * 3 = 0.3 → true
    price * 1.19 || ' ' || price → 1.7850 1.50
    round(2.675, 2) || ' ' || round(-a * 5, -1) || ' ' || cast(2.5 AS integer) → 2.68 -40 3
    (a / 2) || ' ' || (a / 2.0) || ' ' || (1 / 3.0) → 3 3.5 0.333333333333333333333333333333
    9007199254740993 + 2 → 9007199254740995
    price / 0 → NULL
    concat(s, b, a) →  25.04.2031 7
    trim(LEADING '0' FROM t) || substring(s FROM 2 FOR 2) → 725
    to_date(s, 'DD.MM.YYYY') - day → 56
    add_days(day, 1) = '2031-03-01' → true
    to_timestamp('Apr 3, 31 2:05 pm', 'Mon DD, YY HH12:MI AM') → 2031-04-03 14:05:00
    cast(t AS integer) + cast('1.555' AS decimal(5,2)) → 8.56
    to_date(s, 'MM.DD.YYYY') → expected a date written MM.DD.YYYY, found " 25.04.2031 "
    cast(s AS integer) → expected an integer, found " 25.04.2031 "
    add_days(day, 3000000) → 3000000 days from 2031-02-28 is outside the years 1 to 9999
    "#);
}

#[test]
fn what_does_not_fit_is_said_before_any_row_is_read() {
    assert_snapshot!(examples(
        "s + 1
        s = a
        day > 'soon'
        add_days(s, 1)
        CASE WHEN a THEN 1 END
        prise * 2
        result || 'x'
        to_date(s, 'DD.MM.JJJJ')
        to_date(s, t)
        cast(day AS integer)
        now()
        uper(s)"
    ), @r#"
    s + 1 → Each side of + must be a number, and is text. Convert it with cast(… AS …).
    s = a → This mixes text with an integer. Convert one with cast(… AS …).
    day > 'soon' → A value here must be a date, and is 'soon'.
    add_days(s, 1) → A value for add_days must be a date, and is text. Read it with to_date(…, 'DD/MM/YYYY').
    CASE WHEN a THEN 1 END → What follows WHEN must be a condition, and is an integer. Compare it with something.
    prise * 2 → There is no field "prise". Did you mean "price"?
    result || 'x' → A computed field can use only the computed fields above it, and result is not.
    to_date(s, 'DD.MM.JJJJ') → A pattern is made of YYYY, YY, MM, MON, MONTH, DD, HH24, HH12, MI, SS, FF and AM, and "JJJJ" is none of them.
    to_date(s, t) → The pattern for to_date is a constant, such as 'DD/MM/YYYY'.
    cast(day AS integer) → This is a date, which cannot become integer. Change the type or the expression.
    now() → now would give another result each time that a delivery is checked. Use a constant.
    uper(s) → There is no function uper. Did you mean upper?
    "#);
}

/// An integer, a text and a condition, each at most this deep.
fn expressions(depth: u32) -> [BoxedStrategy<String>; 3] {
    let leaves =
        [&["a", "b", "0", "2", "(-3)"][..], &["s", "t", "'a'", "''", "' '", "'%b_'"], &["(a IS NULL)", "(s < t)"]];
    let leaves = leaves.map(|words| select(words).prop_map(str::to_owned).boxed());
    let Some([integer, text, condition]) = depth.checked_sub(1).map(expressions) else { return leaves };
    let forms: [&[&str]; 3] = [
        &[
            "(I + J)",
            "(I - J)",
            "(I * J)",
            "(I / J)",
            "(I % J)",
            "(- I)",
            "abs(I)",
            "length(S)",
            "coalesce(I, J)",
            "nullif(I, J)",
            "CASE S WHEN T THEN I END",
            "I",
        ],
        &[
            "(S || T)",
            "upper(S)",
            "lower(S)",
            "trim(S)",
            "ltrim(S, T)",
            "rtrim(S, T)",
            "replace(S, T, 'xy')",
            "substr(S, I)",
            "substr(S, I, J)",
            "cast(I AS text)",
            "concat(S, I)",
            "CASE WHEN C THEN S WHEN D THEN NULL ELSE T END",
        ],
        &[
            "(C AND D)",
            "(C OR D)",
            "(NOT C)",
            "(I <= J)",
            "(S <> T)",
            "(S LIKE T)",
            "(I BETWEEN J AND 3)",
            "(I NOT IN (J, 2))",
            "(S IS NOT NULL)",
        ],
    ];
    forms.map(|forms| {
        let parts = (
            select(forms),
            [integer.clone(), integer.clone(), text.clone(), text.clone(), condition.clone(), condition.clone()],
        );
        parts
            .prop_map(|(form, parts)| {
                let fill = |word: &str| {
                    let letters = word.trim_end_matches(|it: char| !it.is_alphabetic());
                    let part = ["I", "J", "S", "T", "C", "D"].iter().position(|&it| it == letters);
                    part.map_or(word.to_owned(), |part| parts[part].clone() + &word[1..])
                };
                form.split_inclusive(|it: char| !it.is_alphabetic()).map(fill).collect()
            })
            .boxed()
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn results_equal_sqlites(
        text in proptest::strategy::Union::new(expressions(3)),
        numbers in [proptest::option::weighted(0.85, -9..9_i32), proptest::option::weighted(0.85, -9..9_i32)],
        texts in [proptest::option::weighted(0.85, "[aAb€ ]{0,5}"), proptest::option::weighted(0.85, "[ab%_ ]{0,3}")],
    ) {
        let database = rusqlite::Connection::open_in_memory().unwrap();
        database.pragma_update(None, "case_sensitive_like", true).unwrap();
        let query = format!("SELECT {text} FROM (SELECT ? AS a, ? AS b, ? AS s, ? AS t)");
        let theirs = match database.query_one(&query, (numbers[0], numbers[1], &texts[0], &texts[1]), |row| row.get(0)).unwrap() {
            Value::Integer(integer) => Some(integer.to_string()),
            Value::Text(text) => Some(text),
            _ => None,
        };
        let [a, b] = numbers.map(|it| it.map(|it| it.to_string()));
        let ours = evaluate(&text, [a.as_deref(), b.as_deref(), texts[0].as_deref(), texts[1].as_deref(), None, None]).unwrap();
        prop_assert_eq!(ours.map(|it| it.replace("true", "1").replace("false", "0")), theirs);
    }
}
