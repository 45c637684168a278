//! A file that threads share gives what one thread gets.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;
use schemawright_core::files::{Files, Taker, Team, run_errand};
use schemawright_core::input::Framing;
use schemawright_core::payload::{Inference, Validator};
use schemawright_core::report::Report;
use schemawright_core::sheet::{RowFormat, RowWriter};
use schemawright_core::staging::delivery::{Delivery, Stop, Verdict};

use crate::deliveries::{Memory, model, now};
use crate::{schema, seeded};

struct Shared {
    memory: Memory,
    team: Team,
    /// How many bytes the leader has read itself.
    own: Cell<u64>,
    output: RefCell<Vec<u8>>,
}

impl Shared {
    fn new(name: &str, bytes: &[u8], (threads, part): (usize, u64)) -> Self {
        let team = Team { size: bytes.len() as u64, threads, part, long_part: 2 * part };
        Self {
            memory: Memory(vec![(name.to_owned(), bytes.to_vec())], 1009),
            team,
            own: Cell::new(0),
            output: RefCell::default(),
        }
    }

    fn share_of_helpers(&self) -> u64 {
        100 - 100 * self.own.get() / self.team.size
    }
}

impl Files for Shared {
    type Written = Vec<u8>;

    async fn read(&self, index: usize, range: Range<u64>, take: Taker<'_>) -> Result<(), String> {
        self.own.update(|own| own + range.end.min(self.team.size) - range.start);
        self.memory.read(index, range, take).await
    }

    async fn head(&self, index: usize, length: usize) -> Result<Vec<u8>, String> {
        self.memory.head(index, length).await
    }

    fn write(&self, bytes: &[u8]) -> Result<(), String> {
        self.append(bytes.to_vec())
    }

    fn append(&self, written: Vec<u8>) -> Result<(), String> {
        self.output.borrow_mut().extend(written);
        Ok(())
    }

    fn team(&self, _: usize) -> Option<Team> {
        Some(self.team)
    }

    async fn delegate(&self, _: usize, index: usize, errand: String) -> Option<(Vec<u8>, Vec<u8>)> {
        let helper = Self::new("", &self.memory.0[index].1, (1, 1));
        Some((run_errand(&errand, &helper).await?, helper.output.take()))
    }
}

fn validated(files: &Shared, framing: Option<Framing>) -> (Framing, Report, Vec<u64>, String) {
    let schemas = [r#"{"key": "n", "name": "n", "type": "integer"}"#, r#"{"key": "t", "name": "t", "type": "text"}"#]
        .map(|item| schema(&format!(r#"{{"type": "object", "items": [{item}]}}"#)));
    let mut validator = Validator::new(&schemas, RowWriter::of_one(&schemas, 0, RowFormat::Csv)).unwrap();
    let framing = now(validator.read_file(files, 0, framing)).unwrap();
    (framing, validator.report, validator.matched, String::from_utf8(files.output.take()).unwrap())
}

/// The start is long enough for the framing to be told.
fn messages(lines: &[&[u8]]) -> Vec<u8> {
    [format!("{{\"t\": \"{}\"}}\n", "x".repeat(10_500)).repeat(100).into_bytes(), lines.concat()].concat()
}

fn delivered(files: &Shared) -> Result<Verdict, Stop> {
    let rules = r#""primaryKey": ["id"], "timeline": {"key": ["name"], "from": "start", "to": "end"}, "filters": ["name <> 'x'"]"#;
    let model = model("id integer; name text; price decimal(8,3); start date; end date", rules);
    now(Delivery::validate(model, &files.memory.sources(), files)).map(|delivery| delivery.verdict)
}

fn rows(lines: &[&[u8]]) -> Vec<u8> {
    let numbered = lines.iter().enumerate().map(|(row, line)| match line {
        [b',', ..] => [row.to_string().as_bytes(), line].concat(),
        _ => line.to_vec(),
    });
    [b"id,name,price,start,end,\n".to_vec()].into_iter().chain(numbered).flatten().collect()
}

const MESSAGES: [&[u8]; 14] = [
    b"{\"n\": 1}\n",
    b"{\"n\": 22}\r\n",
    b"{\"t\": \"\xC3\xA9\"}\n",
    b"{\"n\": true, \"n\": null, \"m\": 1}\n",
    b"\n",
    b"{\"n\": 3} {\"n\": 4}\n",
    b"{\"n\":\n",
    b"{\n  \"n\": 5\n}\n",
    b"[\n{\"n\": 6}\n]\n",
    b"{\n  \"n\": ?\n  {\"n\": 7}\n",
    b"\xEF\xBB\xBF{\"n\": 8}\n",
    b"\xFF\xFE\n",
    b"17,\"b\":2}\n",
    b"{\"n\": 9}\r",
];

const ROWS: [&[u8]; 17] = [
    b",bolt,1.5,2031-04-01,2031-04-02\n",
    b",a name that is too long for a code,2,2031-04-02,\r\n",
    b",another name that is too long,2,2031-05-02,\n",
    b"7,nut,free,2031-04-03,2031-04-01\n",
    b",x,1,2031-04-01,\n",
    b",\"two\n9,lines,1,2031-04-01,\n\",1,2031-04-01,\n",
    b",\"open,1,2031-04-01,\n",
    b",pin,1,25/04/2031,\n",
    b",pin,\"1,5\",03/04/2031,\n",
    b",\xC3\xA9crou,1,2031-04-01,,unnamed\n",
    b",\xE9crou,1,2031-04-01,\n",
    b"\n",
    b"id,name,price,start,end,\n",
    b",own\x1A,1,2031-04-01,\n",
    b"Total,,9,,\n",
    b"Made by hand\n",
    b",short\r",
];

#[test]
fn helpers_do_their_share() {
    let files = Shared::new("m.ndjson", &messages(&MESSAGES[..4].repeat(40_000)), (4, 50_000));
    assert_eq!(validated(&files, None).1.records, 160_100);
    assert!(files.share_of_helpers() > 45);
    let files = Shared::new("rows.csv", &rows(&ROWS[..4].repeat(1000)), (4, 5000));
    assert_eq!(delivered(&files).unwrap().report.records, 4000);
    assert!(files.share_of_helpers() > 70);
}

/// Mostly the first few, with some of the others.
fn lines(all: &'static [&'static [u8]]) -> impl Strategy<Value = Vec<&'static [u8]>> {
    proptest::sample::subsequence(all, 1..all.len()).prop_flat_map(|rare| {
        proptest::collection::vec(prop_oneof![5 => select(&all[..4]), 1 => select(rare)], 100..3000)
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn messages_are_judged_alike(lines in lines(&MESSAGES), team in (2..5_usize, 700..3000_u64), framing in select(&[None, Some(Framing::Ndjson)][..])) {
        let [shared, alone] = [team, (1, 1)].map(|team| validated(&Shared::new("m.ndjson", &messages(&lines), team), framing));
        prop_assert_eq!(shared, alone);
    }

    #[test]
    fn one_schema_is_inferred(lines in lines(&MESSAGES), team in (2..5_usize, 700..3000_u64)) {
        let [shared, alone] = [team, (1, 1)].map(|team| {
            let mut inference = Inference::default();
            now(inference.read_file(&Shared::new("m.ndjson", &messages(&lines), team), 0, None)).unwrap();
            (inference.messages(), inference.finish("s").map(|it| (it.value, it.notes)))
        });
        prop_assert_eq!(shared, alone);
    }

    #[test]
    fn rows_are_judged_alike(lines in lines(&ROWS), team in (2..5_usize, 700..3000_u64)) {
        let [shared, alone] = [team, (1, 1)].map(|team| delivered(&Shared::new("rows.csv", &rows(&lines), team)));
        prop_assert_eq!(shared, alone);
    }
}
