//! Staging models on files: rules, actions, thresholds and timelines.

use std::ops::{ControlFlow, Range};

use futures::FutureExt;
use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::files::{Files, Taker, Team};
use schemawright_core::report::Rule;
use schemawright_core::staging::Staging;
use schemawright_core::staging::delivery::{Delivery, Fate, Paging, Source, Status, Stop};
use schemawright_core::text;

use crate::seeded;

/// Files with their names, read in chunks of this size.
pub struct Memory(pub Vec<(String, Vec<u8>)>, pub usize);

impl Memory {
    pub fn of(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        Self(files.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.as_ref().to_vec())).collect(), 64 << 10)
    }

    pub fn sources(&self) -> Vec<Source> {
        self.0.iter().map(|(name, _)| Source { file: name.clone(), ..Source::default() }).collect()
    }

    pub fn deliver(&self, model: &Staging) -> Result<Delivery, Stop> {
        now(Delivery::validate(model.clone(), &self.sources(), self))
    }

    /// The rows that pass, each as its values between bars; then the violations and the summary.
    pub fn outcome(&self, model: &Staging) -> String {
        let delivery = match self.deliver(model) {
            Ok(delivery) => delivery,
            Err(Stop::Asks(_, question)) => return question.to_string(),
            Err(Stop::Nested(why) | Stop::Failed(why)) => return why,
        };
        let mut lines = Vec::new();
        for (index, entity) in model.entities.iter().enumerate() {
            now(delivery.review(index, self, &mut |row| {
                let values = (0..entity.fields.len())
                    .map(|field| row.value(field).map_or("-".to_owned(), |(it, _)| it.into_owned()));
                lines.extend((row.fate == Fate::Passed).then(|| values.collect::<Vec<_>>().join("|")));
                Ok(ControlFlow::Continue(()))
            }))
            .unwrap();
        }
        let violations = delivery.verdict.report.violations.iter();
        lines.extend(violations.map(|it| {
            format!(
                "{}{} {} {}: {}",
                it.file.as_ref().map_or_default(|file| file.clone() + " "),
                it.line,
                it.rule.name(),
                it.path,
                it.message
            )
        }));
        lines.push(delivery.verdict.summary());
        lines.join("\n")
    }
}

impl Files for Memory {
    type Written = ();

    #[expect(clippy::unused_async_trait_impl, reason = "nothing may be read until it is awaited")]
    async fn read(&self, index: usize, range: Range<u64>, take: Taker<'_>) -> Result<(), String> {
        let bytes = &self.0[index].1;
        let [start, end] = [range.start, range.end].map(|it| bytes.len().min(it.try_into().unwrap()));
        bytes[start..end]
            .chunks(self.1)
            .map(take)
            .find(|flow| *flow != Ok(ControlFlow::Continue(())))
            .transpose()
            .map(drop)
    }

    fn write(&self, _: &[u8]) -> Result<(), String> {
        Ok(())
    }

    fn append(&self, (): ()) -> Result<(), String> {
        Ok(())
    }

    fn team(&self, _: usize) -> Option<Team> {
        None
    }

    fn delegate(&self, _: usize, _: usize, _: String) -> impl Future<Output = Option<(Vec<u8>, ())>> {
        std::future::ready(None)
    }
}

pub fn now<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().unwrap()
}

/// `"id integer!; name text"`, where `!` is mandatory and `= ...` a formula.
pub fn entity(name: &str, fields: &str, rest: &str) -> String {
    let field = |field: &str| {
        let (declared, formula) = field.trim().split_once(" = ").unwrap_or((field.trim(), ""));
        let (name, of) = declared.split_once(' ').unwrap();
        serde_json::json!({ "name": name, "type": of.trim_end_matches('!'), "mandatory": of.ends_with('!'), "virtual": formula })
    };
    let fields: serde_json::Value = fields.split(';').map(field).collect();
    format!(r#"{{"name": "{name}", "fields": {fields}, {rest}}}"#)
}

pub fn written(entities: &[String]) -> String {
    format!(r#"{{"schemawright": 1, "kind": "staging", "name": "s", "entities": [{}]}}"#, entities.join(","))
}

pub fn sound(text: &str) -> Staging {
    let reading = text::check(text);
    assert_eq!(reading.problems, []);
    reading.file.unwrap().into_model().unwrap().staging().unwrap().clone()
}

pub fn model(fields: &str, rest: &str) -> Staging {
    sound(&written(&[entity("rows", fields, rest)]))
}

pub fn run(model: &Staging, data: impl AsRef<[u8]>) -> String {
    Memory::of(&[("rows.csv", data)]).outcome(model)
}

const PERIODS: &str = "key text; start date; end date";
const TIMELINE: &str = r#""timeline": {"key": ["key"], "from": "start", "to": "end", "gaps": true}"#;

#[test]
fn the_prices_give_their_expected_violations() {
    let model = sound(include_str!("../../../../examples/prices.json"));
    assert_snapshot!(run(&model, include_str!("../../../../examples/prices.csv")), @r#"
    1|0042|Bolt, steel|10|1.50|2026-01-01|2026-02-01
    2|0042|Bolt, steel|12|1.55|2026-02-01|2026-03-01
    4 timeline-overlap valid_from: the period of "0042", from 2026-02-28 on, overlaps that on line 3, 2026-02-01 to 2026-03-01
    5 type qty: expected an integer, found "many"
    6 timeline-order valid_to: expected an end after the start, 2026-05-01, found 2026-05-01
    7 primary-key id: the key "1" is on line 2 too
    Refused. 6 records: 2 valid, 4 invalid
    "#);
}

#[test]
fn each_rule_has_its_action_and_its_threshold() {
    let data = "id,qty,unit,code\n1,x,kg,a\n2,3,lb,a\n3,-1,kg,long\n,1,kg,\n5,2,kg,\n";
    let with = |handling: &str| {
        let rest = format!(
            r#""uniqueKeys": [{{"fields": ["code"]}}], "checks": [{{"name": "some", "expression": "qty > 0"}}], "onViolation": [{handling}]"#
        );
        let mut model = model("id integer!; qty integer; unit text; code char(2)", &rest);
        model.entities[0].fields[2].allowed_values = vec![schemawright_core::literal::Literal::typed("kg")];
        let outcome = run(&model, data);
        outcome
            .lines()
            .filter(|line| handling.is_empty() || !line.contains("expected") && !line.contains("the key"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_snapshot!(with(""), @r#"
    5|2|kg|-
    2 type qty: expected an integer, found "x"
    3 allowed-values unit: expected "kg", found "lb"
    3 unique-key code: the key "a" is on line 2 too
    4 length code: expected at most 2 characters, found 4
    4 check qty: expected qty > 0, found qty = -1
    5 mandatory id: expected a value, found none
    Refused. 5 records: 1 valid, 4 invalid
    "#);
    assert_snapshot!(with(r#"{"action": "empty-column", "threshold": 1}"#), @"
    1|-|kg|a
    2|3|-|-
    3|-|kg|-
    5|2|kg|-
    Accepted with findings. 5 records: 1 valid, 4 invalid (3 kept)
    ");
    assert_snapshot!(with(r#"{"action": "none", "threshold": 1}, {"of": "some"}"#), @"
    1|x|kg|a
    2|3|lb|a
    -|1|kg|-
    5|2|kg|-
    Refused. 5 records: 1 valid, 4 invalid (3 kept)
    ");
}

#[test]
fn a_skipped_row_takes_its_dependants_along() {
    let orders = entity("orders", "id integer; total integer", r#""primaryKey": ["id"]"#);
    let parent = r#""parents": [{"from": ["order"], "entity": "orders", "childExists": true}]"#;
    let model = sound(&written(&[orders, entity("lines", "order decimal(5,1); qty integer", parent)]));
    let files = [("b.csv", "Order;Qty\n1;1\n2;1\n3;x\n9;1\n;1\n"), ("a.csv", "total,id\n5,1\nx,2\n5,3\n5,4\n")];
    assert_snapshot!(Memory::of(&files).outcome(&model), @r#"
    1|5
    1.0|1
    -|1
    b.csv 3 parent-exists order: expected a row of orders for "2", but that on line 3 of a.csv is skipped
    b.csv 4 type qty: expected an integer, found "x"
    b.csv 5 parent-exists order: expected a row of orders for "9", found none
    a.csv 3 type total: expected an integer, found "x"
    a.csv 4 child-exists id: expected a row of lines for "3", but that on line 4 of b.csv is skipped
    a.csv 5 child-exists id: expected a row of lines for "4", found none
    Refused. 9 records: 3 valid, 6 invalid
    "#);
}

#[test]
fn filters_and_computed_fields_hide_no_bad_value() {
    let fields = "code text; qty integer; day text; clean text! = upper(trim(code)); date date = to_date(day, 'DD Mon YY'); twice integer! = qty * 2";
    let model = model(fields, r#""filters": ["qty > 0"], "primaryKey": ["clean"]"#);
    assert_snapshot!(run(&model, "code,qty,day\n a ,1,03 Apr 31\nA,2,\nb,0,junk\nc,many,\nd,,\ne,1,31 Apr 31\n"), @r#"
     a |1|03 Apr 31|A|2031-04-03|2
    3 primary-key clean: the key "A" is on line 2 too
    5 type qty: expected an integer, found "many"
    7 type date: expected a date written DD Mon YY, found "31 Apr 31"
    Refused. 6 records: 1 valid, 3 invalid, 2 filtered out
    "#);
}

#[test]
fn periods_are_closed_open_and_an_overlap_names_the_longest_before_it() {
    let data = "key,start,end\na,2031-03-01,2031-04-01\na,2031-05-01,2031-06-01\na,2031-01-01,2032-01-01\na,2032-01-01,2032-02-01\n\
        b,2031-01-01,soon\nb,2031-02-01,2031-03-01\nb,2031-04-01,\n";
    let (files, model) = (Memory::of(&[("rows.csv", data)]), model(PERIODS, TIMELINE));
    assert_snapshot!(files.outcome(&model), @r#"
    a|2031-01-01|2032-01-01
    a|2032-01-01|2032-02-01
    b|2031-02-01|2031-03-01
    b|2031-04-01|-
    2 timeline-overlap start: the period of "a", 2031-03-01 to 2031-04-01, overlaps that on line 4, 2031-01-01 to 2032-01-01
    3 timeline-overlap start: the period of "a", 2031-05-01 to 2031-06-01, overlaps that on line 4, 2031-01-01 to 2032-01-01
    6 type end: expected a date such as 2031-04-25, found "soon"
    8 timeline-gap start: the timeline of "b" has a gap from 2031-03-01, where line 7 ends, to 2031-04-01
    Refused. 7 records: 4 valid, 3 invalid
    "#);
    let drawn = files.deliver(&model).unwrap().periods(0, None).unwrap();
    let spans = drawn.periods.iter().map(|it| format!("{} {:?} {:?}", it.line, it.span, it.marks)).collect::<Vec<_>>();
    assert_snapshot!(format!("{} of {:?}\n{}", drawn.key, drawn.keys, spans.join("\n")), @r#"
    a of ["a", "b"]
    4 [0, 829] []
    2 [134, 204] [(TimelineOverlap, [134, 204])]
    3 [272, 343] [(TimelineOverlap, [272, 343])]
    5 [829, 900] []
    "#);
}

#[test]
fn a_tenth_of_a_microsecond_overlaps() {
    let model = model("key text; start datetime2(7); end timestamp", TIMELINE);
    let data = "key,start,end\na,2031-01-01,2031-01-02 00:00:00.0000001\na,2031-01-02T00:00:00,9999-12-31 23:59:59.9999999\nb,2031-01-01,2031-01-02 00:00:00.00000001";
    assert_snapshot!(run(&model, data), @r#"
    a|2031-01-01T00:00:00Z|2031-01-02T00:00:00.0000001Z
    3 timeline-overlap start: the period of "a", 2031-01-02 to 9999-12-31 23:59:59.9999999, overlaps that on line 2, 2031-01-01 to 2031-01-02 00:00:00.0000001
    4 type end: expected a date and time such as 2031-04-25 14:30:00, found "2031-01-02 00:00:00.00000001", which has more than 7 decimals
    Refused. 3 records: 1 valid, 2 invalid
    "#);
}

#[test]
fn inclusive_ends_and_short_years_are_repaired() {
    let files =
        Memory::of(&[("rows.csv", "key,start,end\na,1/1/31,2031-01-31\na,2/1/31,2031-02-20\na,2/21/31,9999-12-31\n")]);
    let (mut model, mut said) = (model(PERIODS, TIMELINE), Vec::new());
    loop {
        let delivery = files.deliver(&model).unwrap();
        let offered = [now(delivery.overview(0, &files)).unwrap().suggestions, delivery.verdict.suggestions].concat();
        let Some(first) = offered.first() else { break };
        said.push(format!("{}: {} {}", delivery.verdict.status.label(), first.sentence, first.repairs[0].label()));
        model.repair("rows", &first.repairs[0]).unwrap();
    }
    assert_snapshot!(said.join("\n") + "\n" + &files.outcome(&model), @r#"
    Refused: start has dates written MM/DD/YY, not as ISO 8601. YY is read as 1969 to 2068. Compute to_date(start, 'MM/DD/YY')
    Accepted with findings: end looks inclusive: the next period starts on the day after it. A timeline's end is exclusive. Compute add_days(nullif("end", '9999-12-31'), 1)
    a|1/1/31|2031-01-01|2031-01-31|2031-02-01
    a|2/1/31|2031-02-01|2031-02-20|2031-02-21
    a|2/21/31|2031-02-21|9999-12-31|-
    Accepted. 3 records: 3 valid, 0 invalid
    "#);
}

#[test]
fn flat_json_is_rows_and_nested_json_is_refused_with_its_place() {
    let model = model("id bigint; price decimal(6,3); note text", r#""onViolation": [{"threshold": 9}]"#);
    let run = |data: &str| Memory::of(&[("rows.json", data)]).outcome(&model);
    assert_snapshot!(run("[{\"id\": 9007199254740993, \"price\": 1.234},\n{\"note\": \"\", \"id\": 2}]"), @"
    9007199254740993|1.234|-
    2|-|
    Accepted. 2 records: 2 valid, 0 invalid
    ");
    assert_snapshot!(run("{\"id\": 1}\n{\"id\": 2,\n\"note\": {\"a\": 1}}\n{\"id\": 3}"), @"
    1|-|-
    3|-|-
    3 nested /note: expected a flat row, found an object; a payload schema describes such data
    Refused. 3 records: 2 valid, 1 invalid
    ");
}

#[test]
fn files_are_matched_by_name_and_header_or_the_load_fails() {
    let model =
        sound(&written(&[entity("old", "id integer; name text", ""), entity("new", "id integer; name text", "")]));
    let run = |name: &str, data: &str| Memory::of(&[(name, data)]).outcome(&model);
    let outcomes = [
        run("NEW_2031.csv", "id,name\n1,a"),
        run("x.csv", "id,name\n1,a"),
        run("x.csv", "a,b\nc,d"),
        run("new.csv", "id,name,name\n1,a,b"),
        run("new.csv", " \n"),
    ];
    assert_snapshot!(outcomes.join("\n"), @"
    1|a
    Accepted with findings. 1 records: 1 valid, 0 invalid
    x.csv: It fits both old and new. Choose its entity (--entity).
    x.csv: Its first line, a, b, is not the header of old or new. Choose its entity, or pin that it has no header (--entity, --header no).
    new.csv: Two columns are both headed name. Rename one, or add a field name_2.
    new.csv: It is empty.
    ");
}

#[test]
fn pages_and_profiles_come_from_a_second_reading() {
    let rows = (0..5000).map(|row| format!("{},{}\n", row % 4990, ["a", "b", "b", ""][row % 4]));
    let files = Memory::of(&[("rows.csv", "id,hue\n".to_owned() + &rows.collect::<String>())]);
    let delivery = files.deliver(&model("id integer; hue text", r#""primaryKey": ["id"]"#)).unwrap();
    let page = |only_bad, skip| now(delivery.page(0, Paging { only_bad, skip }, &files)).unwrap();
    assert_eq!(
        [page(false, 2000), page(false, 4000)].map(|it| (it.fates.len(), it.has_more)),
        [(2000, true), (1000, false)]
    );
    assert_snapshot!(format!("{:?}", (&page(true, 9).sheet.rows, page(true, 9).marks)), @r#"([[Some("5001"), Some("9"), None, Some("id: the key \"9\" is on line 11 too [primary-key]")]], [[(1, "the key \"9\" is on line 11 too")]])"#);
    assert_snapshot!(text::to_json(&now(delivery.overview(0, &files)).unwrap().profiles), @r#"
    [
      {
        "name": "id",
        "filled": 5000,
        "empty": 0,
        "bad": 10,
        "distinct": 4990,
        "has_more": false,
        "least": "0",
        "greatest": "4989",
        "longest": 4,
        "commonest": [["0", 2], ["1", 2], ["2", 2]]
      },
      {
        "name": "hue",
        "filled": 3750,
        "empty": 1250,
        "bad": 0,
        "distinct": 2,
        "has_more": false,
        "least": "a",
        "greatest": "b",
        "longest": 1,
        "commonest": [["b", 2500], ["a", 1250]]
      }
    ]
    "#);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn counts_between_rows_equal_sqlites(rows in proptest::collection::vec((0..30_i32, 0..3_i32, 1..20_i32, proptest::option::weighted(0.9, 1..20_i32), 0..40_i32), 0..40), width in 0..20_usize) {
        let database = rusqlite::Connection::open_in_memory().unwrap();
        database.execute("CREATE TABLE t (id, key, start, end, boss)", []).unwrap();
        let mut data = "id,key,start,end,boss\n".to_owned();
        for &(id, key, start, end, boss) in &rows {
            database.execute("INSERT INTO t VALUES (?, ?, ?, ?, ?)", (id, key, start, end.unwrap_or(99), boss)).unwrap();
            let date = |day: i32| format!("2031-01-{day:02}");
            data += &[id.to_string(), format!("{key:->width$}"), date(start), end.map_or_default(date), format!("{boss}\n")].join(",");
        }
        let rest = format!(r#"{TIMELINE}, "primaryKey": ["id"], "onViolation": [{{"action": "none"}}], "parents": [{{"from": ["boss"], "entity": "rows", "childExists": true}}]"#);
        let verdict = Memory::of(&[("rows.csv", data)]).deliver(&model(&format!("id integer; boss integer; {PERIODS}"), &rest)).unwrap().verdict;
        let earlier = "FROM t b WHERE b.key = a.key AND b.end > b.start AND (b.start, b.rowid) < (a.start, a.rowid)";
        for (rule, condition) in [
            (Rule::PrimaryKey, "EXISTS (SELECT 1 FROM t b WHERE b.id = a.id AND b.rowid < a.rowid)".to_owned()),
            (Rule::ParentExists, "boss NOT IN (SELECT id FROM t)".to_owned()),
            (Rule::ChildExists, "id NOT IN (SELECT boss FROM t)".to_owned()),
            (Rule::TimelineOrder, "end <= start".to_owned()),
            (Rule::TimelineOverlap, format!("end > start AND EXISTS (SELECT 1 {earlier} AND b.end > a.start)")),
            (Rule::TimelineGap, format!("end > start AND start > (SELECT max(b.end) {earlier})")),
        ] {
            let mut query = database.prepare(&format!("SELECT rowid + 1 FROM t a WHERE {condition} ORDER BY 1")).unwrap();
            let theirs: Vec<u32> = query.query_map([], |row| row.get(0)).unwrap().flatten().collect();
            let ours = verdict.report.violations.iter().filter(|it| it.rule == rule).map(|it| u32::try_from(it.line).unwrap());
            prop_assert_eq!(ours.collect::<Vec<_>>(), theirs, "{:?}", rule);
        }
        prop_assert_eq!(verdict.status == Status::Refused, verdict.report.invalid > 0);
    }
}

#[test]
fn a_filter_hides_no_value_that_cannot_be_read() {
    let last = |filter: &str, action: &str| {
        let model = model(
            "p decimal; x text",
            &format!(r#""filters": ["{filter}"], "onViolation": [{{"action": "{action}"}}]"#),
        );
        run(&model, "p,x\n12x,abc\n")
    };
    let outcomes = [
        last("cast(x AS integer) > 0 OR p > 0", "none"),
        last("p IS NOT NULL", "skip-row"),
        last("p > 0", "empty-column"),
    ];
    assert!(
        outcomes.iter().all(|it| it.starts_with("2 type p") && it.ends_with("Refused. 1 records: 0 valid, 1 invalid")),
        "{outcomes:#?}"
    );
}

#[test]
fn what_may_have_been_data_is_a_finding() {
    let model = model("id integer; name text; end date", "");
    let status = |name: &str, data: &str| Memory::of(&[(name, data)]).deliver(&model).map(|it| it.verdict.status).ok();
    assert_eq!([status("a.csv", "id,name\n1,a"), status("a.json", "[{\"x\": 1}]")], [Some(Status::Accepted), None]);
    for data in ["id,name,until\n1,a,2031-01-01", "id,name,end\n", "id,name,end\n1,a,2031-01-01\nTotal:,1,\n"] {
        assert_eq!(status("a.csv", data), Some(Status::AcceptedWithFindings), "{data}");
    }
}

#[test]
fn a_key_of_json_is_one_column_however_it_is_spelt() {
    let data = "{\"firstName\": \"a\"}\n".repeat(50_000) + "{\"first_name\": \"b\"}\n{\"firstName\": \"c\"}";
    assert!(
        Memory::of(&[("a.json", data)])
            .outcome(&model("first_name text!", ""))
            .ends_with("b\nc\nAccepted. 50002 records: 50002 valid, 0 invalid")
    );
}

#[test]
fn columns_that_are_left_out_are_named_in_their_order_however_the_file_is_read() {
    let notes = |chunk| {
        let files = Memory(Memory::of(&[("rows.csv", "id,,b\n1,,x\n2,y,z\n3,y,z\n")]).0, chunk);
        files.deliver(&model("id integer", r#""checks": []"#)).unwrap().verdict.files.remove(0).notes
    };
    assert_eq!(notes(3), notes(1000));
    assert!(notes(3).concat().ends_with("column_2 and b."));
}
