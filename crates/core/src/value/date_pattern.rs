//! Reads dates by a pattern such as `DD/MM/YYYY`, as SQL's `to_date` does.

use jiff::fmt::strtime;

use super::Time;
use crate::wording::quoted;

/// Each with what `strptime` calls it. A word comes before those that it starts with.
const WORDS: [(&str, &str); 15] = [
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("MONTH", "%B"),
    ("MON", "%b"),
    ("MM", "%m"),
    ("DD", "%d"),
    ("HH24", "%H"),
    ("HH12", "%I"),
    ("HH", "%H"),
    ("MI", "%M"),
    ("SS", "%S"),
    ("FF", "%f"),
    ("AM", "%p"),
    ("PM", "%p"),
    ("T", "T"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct DatePattern {
    pub written: String,
    pub strptime: String,
}

impl DatePattern {
    /// Fails with a sentence.
    pub fn new(written: &str) -> Result<Self, String> {
        let (upper, mut strptime) = (written.to_ascii_uppercase().replace('"', ""), String::new());
        let mut rest = upper.as_str();
        while let Some(next) = rest.chars().next() {
            let (word, meaning) = match WORDS.iter().find(|(word, _)| rest.starts_with(word)) {
                Some(&known) => known,
                None if next.is_ascii_alphabetic() || next == '%' => {
                    let words = "YYYY, YY, MM, MON, MONTH, DD, HH24, HH12, MI, SS, FF and AM";
                    return Err(format!("A pattern is made of {words}, and {} is none of them.", quoted(rest)));
                }
                None => (&rest[..next.len_utf8()], &rest[..next.len_utf8()]),
            };
            strptime.push_str(meaning);
            rest = &rest[word.len()..];
        }
        let count = |parts: &[&str]| parts.iter().map(|part| strptime.matches(part).count()).sum::<usize>();
        if [count(&["%Y", "%y"]), count(&["%m", "%b", "%B"]), count(&["%d"])] != [1; 3] {
            return Err("A pattern has one year, one month and one day, as in 'DD/MM/YYYY'. Minutes are MI.".to_owned());
        }
        Ok(Self { written: written.to_owned(), strptime })
    }

    /// `YY` is a year from 1969 to 2068.
    pub fn read(&self, text: &str) -> Option<Time> {
        let moment = strtime::parse(&self.strptime, text.trim()).ok()?.to_datetime().ok()?;
        // strptime would take the 77 of 1/21/77 for a whole year.
        (moment.year() >= 1000 || text.contains(&format!("{:04}", moment.year()))).then_some(())?;
        Time::parse_iso(moment.to_string().as_bytes())
    }

    /// The patterns by which `example` is a date.
    pub fn fitting(example: &str) -> Vec<Self> {
        let date =
            example.split(':').next().filter(|date| *date != example).and_then(|date| date.rsplit_once([' ', 'T']));
        let date = date.map_or(example, |(date, _)| date);
        let marks: Vec<&str> = date.split(|it: char| it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let [first, second] = match marks[..] {
            [] if date.len() == 8 => ["", ""],
            [first, second] => [first, second],
            _ => return Vec::new(),
        };
        let joint = example[date.len()..].get(..1).unwrap_or_default();
        let clocks = ["HH24:MI", "HH24:MI:SS", "HH24:MI:SS.FF", "HH12:MI AM", "HH12:MI:SS AM"];
        let clocks = if joint.is_empty() { &[""][..] } else { &clocks };
        let mut patterns = Vec::new();
        for (year, month) in
            ["YYYY", "YY"].into_iter().flat_map(|year| ["MM", "MON", "MONTH"].map(|month| (year, month)))
        {
            for [a, b, c] in [["DD", month, year], [month, "DD", year], [year, month, "DD"]] {
                patterns.extend(clocks.iter().map(|clock| format!("{a}{first}{b}{second}{c}{joint}{clock}")));
            }
        }
        patterns.iter().flat_map(|pattern| Self::new(pattern)).filter(|it| it.read(example).is_some()).collect()
    }

    pub fn has_clock(&self) -> bool {
        self.strptime.contains("%M")
    }
}
