//! Dates and times from text, as `Moment` and `DatePattern` read them. They are put together from their parts, since the
//! engines' own parsers each take other spellings.

use std::collections::HashMap;

use schemawright_core::formula::Kind;
use schemawright_core::table::FieldType;
use schemawright_core::value::{DateOrder, DatePattern, MONTHS};

use super::steps::Steps;

/// `DuckDB` gives no group after the ninth.
const CLOCK: &str = "^([0-9]{1,2}):([0-9]{1,2})(?::([0-9]{1,2}))?(?:[.,]([0-9]+))? *(am|pm)? *(?:utc|gmt)?(?:z|([-+])([0-9]{2})(?::?([0-9]{2}))?)?$";

/// SQL for the parts of a time of day: integers, except for the fraction's digits and the half of the day.
struct Clock {
    hour: String,
    minute: String,
    second: String,
    fraction: String,
    half: String,
}

impl Steps {
    /// NULL, here and below, for what is no value of the type.
    pub fn moment(&mut self, text: &str, of: FieldType, order: Option<DateOrder>) -> String {
        let engine = self.engine;
        let day = engine.replace_all(&format!("lower({text})"), "[ ,t]*[0-9]+:.*$", "");
        let day = self.name("day_text", format!("trim({})", engine.replace_all(&day, "[-/., ]+", " ")));
        let date = self.date_of(&day, order);
        let clock = self
            .name("clock", format!("COALESCE({}, '0:00')", engine.group(&format!("lower({text})"), "([0-9]+:.*)$", 1)));
        let (micros, offset) = self.clock(&clock, of);
        match of {
            FieldType::Date => format!("CASE WHEN {micros} = 0 AND {offset} = 0 THEN {date} END"),
            FieldType::Instant(_) => {
                let instant = self.name(
                    "instant",
                    engine.plus(&date, &format!("{micros} - CAST({offset} AS bigint) * 60000000"), false),
                );
                format!("CASE WHEN {} THEN {instant} END", is_in_years(&instant))
            }
            _ => format!("CASE WHEN {offset} = 0 THEN {} END", engine.plus(&date, &micros, false)),
        }
    }

    /// As text, since not every engine has a type for it.
    pub fn time_of_day(&mut self, text: &str, of: FieldType) -> String {
        let clock = self.name("clock", format!("lower({text})"));
        let (micros, offset) = self.clock(&clock, of);
        let moment = self.engine.plus("DATE '2000-01-01'", &micros, false);
        format!("CASE WHEN {offset} = 0 THEN substr({}, 12) END", self.spelt(&moment, Kind::Timestamp))
    }

    /// `day` has its parts in lower case, between single spaces.
    fn date_of(&mut self, day: &str, order: Option<DateOrder>) -> String {
        let engine = self.engine;
        let apart = format!("substr({day}, 1, 4) || ' ' || substr({day}, 5, 2) || ' ' || substr({day}, 7, 2)");
        let (is_compact, has_three) =
            (engine.matches(day, "^[0-9]{8}$"), engine.matches(day, "^[0-9a-z]+ [0-9a-z]+ [0-9a-z]+$"));
        let parts =
            self.name("day_parts", format!("CASE WHEN {is_compact} THEN {apart} WHEN {has_three} THEN {day} END"));
        let [a, b, c] = [1, 2, 3].map(|number| self.name("part", format!("split_part({parts}, ' ', {number})")));
        let [first, second, third] = [&a, &b, &c].map(|it| {
            self.name(
                "number",
                format!("CASE WHEN {} THEN CAST({it} AS integer) END", engine.matches(it, "^[0-9]{1,4}$")),
            )
        });
        let [first_month, second_month] = [&a, &b].map(|it| self.name("month_named", month_named(it)));
        let (year_first, year_last) =
            (format!("length({a}) = 4 AND {first_month} IS NULL"), format!("length({c}) = 4"));
        let [month, day] = match order {
            Some(DateOrder::DayFirst) => [second.clone(), first.clone()],
            Some(DateOrder::MonthFirst) => [first.clone(), second.clone()],
            // Without an order, a date is read only if its other reading is impossible or the same.
            None => [(&first, &second), (&second, &first)].map(|(own, other)| {
                format!("CASE WHEN {second} > 12 OR {first} = {second} THEN {own} WHEN {first} > 12 THEN {other} END")
            }),
        };
        let named =
            format!("WHEN {first_month} IS NOT NULL THEN {second} WHEN {second_month} IS NOT NULL THEN {first}");
        self.date([
            format!("CASE WHEN {year_first} THEN {first} WHEN {year_last} THEN {third} END"),
            format!("CASE WHEN {year_first} THEN COALESCE({second_month}, {second}) ELSE COALESCE({first_month}, {second_month}, {month}) END"),
            format!("CASE WHEN {year_first} THEN {third} {named} ELSE {day} END"),
        ])
    }

    /// A day that its month does not have runs over into the next, which shows.
    fn date(&mut self, [year, month, day]: [String; 3]) -> String {
        let [year, month, day] =
            [("year", year), ("month", month), ("day", day)].map(|(what, sql)| self.name(what, sql));
        let is_possible = format!("{year} BETWEEN 1 AND 9999 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND 31");
        let reached = self.engine.plus_days(&format!("make_date({year}, {month}, 1)"), &format!("{day} - 1"));
        let reached = self.name("reached", format!("CASE WHEN {is_possible} THEN {reached} END"));
        self.name("date", format!("CASE WHEN EXTRACT(DAY FROM {reached}) = {day} THEN {reached} END"))
    }

    /// The microseconds since midnight, and the minutes of its offset.
    fn clock(&mut self, text: &str, of: FieldType) -> (String, String) {
        let engine = self.engine;
        // Most dates have none, and need no pattern.
        let text = self.name("clock_text", format!("NULLIF({text}, '0:00')"));
        let group = |number| engine.group(&text, CLOCK, number);
        let or_zero = |number| format!("COALESCE(CAST({} AS integer), 0)", group(number));
        let hour = format!("CASE WHEN {text} IS NULL THEN 0 ELSE CAST({} AS integer) END", group(1));
        let micros = self.micros(
            Clock { hour, minute: or_zero(2), second: or_zero(3), fraction: group(4), half: group(5) },
            of.decimals(),
        );
        let [hours, minutes] = [7, 8].map(|number| self.name("offset_part", or_zero(number)));
        let sign = format!("CASE WHEN {} = '-' THEN -1 ELSE 1 END", group(6));
        (
            micros,
            self.name(
                "offset",
                format!("CASE WHEN {hours} < 24 AND {minutes} < 60 THEN {sign} * ({hours} * 60 + {minutes}) END"),
            ),
        )
    }

    /// Decimals after the sixth are dropped.
    fn micros(&mut self, Clock { hour, minute, second, fraction, half }: Clock, decimals: Option<u32>) -> String {
        let half = self.engine.as_text(half);
        let [hour, minute, second, half] = [("hour", hour), ("minute", minute), ("second", second), ("half", half)]
            .map(|(what, sql)| self.name(what, sql));
        let fraction = self.name("fraction", format!("trim(TRAILING '0' FROM COALESCE({fraction}, ''))"));
        let of_day = format!(
            "CASE WHEN {half} IS NULL THEN {hour} WHEN {hour} BETWEEN 1 AND 12 THEN {hour} % 12 + CASE {half} WHEN 'pm' THEN 12 ELSE 0 END END"
        );
        let hour = self.name("hour_of_day", of_day);
        let is_possible = format!(
            "{hour} < 24 AND {minute} < 60 AND {second} < 60 AND length({fraction}) <= {}",
            decimals.unwrap_or(9)
        );
        let micros = format!(
            "CAST(({hour} * 60 + {minute}) * 60 + {second} AS bigint) * 1000000 + CAST(rpad({fraction}, 6, '0') AS bigint)"
        );
        self.name("micros", format!("CASE WHEN {is_possible} THEN {micros} END"))
    }

    /// A timestamp.
    pub fn by_pattern(&mut self, text: &str, pattern: &DatePattern) -> String {
        let (engine, mut regex, mut groups) = (self.engine, "^".to_owned(), HashMap::new());
        let mut characters = pattern.strptime.chars();
        while let Some(character) = characters.next() {
            let Some(part) = (character == '%').then(|| characters.next()).flatten() else {
                let literal = match character {
                    ' ' => " *".to_owned(),
                    _ if character.is_ascii_punctuation() => format!("\\{character}"),
                    _ => character.to_lowercase().to_string(),
                };
                regex += &literal;
                continue;
            };
            groups.insert(part, groups.len() + 1);
            let group = match part {
                'Y' => "([0-9]{4})".to_owned(),
                'B' => format!("({})", MONTHS.join("|")),
                'b' => "([a-z]{3})".to_owned(),
                'f' => "([0-9]{1,9})".to_owned(),
                'p' => "(am|pm)".to_owned(),
                _ => "([0-9]{1,2})".to_owned(),
            };
            regex += &group;
        }
        let (trimmed, regex) = (self.trimmed(text), regex + "$");
        let text = self.name("lower", format!("lower({trimmed})"));
        let group = |parts: &str| parts.chars().find_map(|part| Some(engine.group(&text, &regex, *groups.get(&part)?)));
        let number = |parts: &str| group(parts).map(|it| format!("CAST({it} AS integer)"));
        let short_year = number("y").map(|it| format!("({it} + 31) % 100 + 1969"));
        let month = number("m").or_else(|| group("bB").map(|it| month_named(&self.name("month_name", it))));
        let date = self.date([number("Y").or(short_year), month, number("d")].map(Option::unwrap_or_default));
        let [hour, minute, second] = ["HI", "M", "S"].map(|it| number(it).unwrap_or_else(|| "0".to_owned()));
        let [fraction, half] = ["f", "p"].map(|it| group(it).unwrap_or_else(|| "NULL".to_owned()));
        engine.plus(&date, &self.micros(Clock { hour, minute, second, fraction, half }, None), false)
    }
}

/// The number of the month that starts with three or more letters. Each takes ten places in the list.
fn month_named(word: &str) -> String {
    let list = MONTHS.map(|month| format!(" {month:9}")).concat();
    format!(
        "CASE WHEN length({word}) >= 3 THEN CAST((NULLIF(position(' ' || {word} IN '{list}'), 0) + 9) / 10 AS integer) END"
    )
}

pub(super) fn is_in_years(moment: &str) -> String {
    format!("CAST({moment} AS date) BETWEEN DATE '0001-01-01' AND DATE '9999-12-31'")
}
