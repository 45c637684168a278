//! Delimited text as people save it.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::tabular::{DecimalMark, Format, Head, Medium, Reader, Separator};

use crate::deliveries::{Memory, model, run};
use crate::seeded;

const FIELDS: &str = "from date; rate decimal; part text";
const CLEAN: &str = "2031-04-03|1234.5|bölt\n2031-04-25|2|-\nAccepted. 2 records: 2 valid, 0 invalid";

fn read(text: &str) -> String {
    run(&model("from date; to date; rate decimal; part text", ""), text)
}

#[test]
fn the_ways_to_save_one_table_read_alike_in_chunks_of_any_size() {
    let plain = "from,rate,part\n2031-04-03,1234.5,bölt\n2031-04-25,2,\n";
    let texts = [
        plain,
        "Rates, as of May;;\r\n;;\r\nFROM;Rate;Part;\r\n03.04.2031;1.234,5;bölt;\r\n;;\r\n25.04.2031;2;;\r\n",
        "sep=\t\rfrom\trate\tpart\r4/3/2031\t\"1,234.50\"\tbölt\r4/25/2031\t2\t",
        "from, rate, part\n3 Apr 2031, 1234.5, bölt\n\"April 25, 2031\", 2, \n",
        "\u{FEFF}2031-04-03|1 234,5|bölt\n2031-04-25|2|\n",
        "\"Part\",\"rate\",\"From\"\n\"bölt\",1234.5,47941\nPart,rate,From\n\"\",2,47963\n\n",
    ];
    let utf_16 = format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = plain.chars().map(|it| u8::try_from(it).unwrap()).collect();
    for bytes in texts.into_iter().map(Vec::from).chain([utf_16, latin]) {
        for chunk in [1, 2, 7, 1000] {
            let files = Memory(vec![("rows.csv".to_owned(), bytes.clone())], chunk);
            assert_eq!(files.outcome(&model(FIELDS, "")), CLEAN, "{} by {chunk}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn the_report_says_what_was_assumed() {
    let files = Memory::of(&[("rows.csv", b"Rates\n\nFROM;Rate;hue\n25.04.2031;1,5;gr\xFCn\n\nEnd of list\n")]);
    assert_snapshot!(files.deliver(&model(FIELDS, "")).unwrap().verdict.files[0].notes.join("\n"), @r#"
    The encoding is windows-1252.
    Cells are separated by semicolons.
    The header is on line 3; what is above it is left out.
    Left out, as a total or notes beneath the table: line 6, starting "End of list".
    Dates start with the day.
    Numbers have a decimal comma.
    There is no column for part.
    Left out, as no field of rows: hue.
    "#);
}

#[test]
fn the_file_settles_its_conventions_or_the_user_is_asked() {
    assert_snapshot!(read("from;to;rate\n03/04/2031;25/04/2031;1,5\n25/04/2031;31/04/2031;2,25"), @r#"
    2031-04-03|2031-04-25|1.5|-
    3 type to: expected a date such as 2031-04-25, found "31/04/2031", which is not on the calendar or the clock
    Refused. 2 records: 1 valid, 1 invalid
    "#);
    let open = [
        "from\n03/04/2031",
        "from\n25/04/2031\n04/25/2031\n03/04/2031",
        "rate;part\n1.234;a",
        "rate\tpart\n1,234\ta",
        "rate,part\n1.234,a\n\"2,5\",b",
    ];
    assert_snapshot!(open.map(read).join("\n"), @r#"
    Nothing in the file says whether "03/04/2031" starts with the day or the month.
    Nothing in the file says whether "03/04/2031" starts with the day or the month.
    Nothing in the file says whether "1.234" has decimals or thousands.
    Nothing in the file says whether "1,234" has decimals or thousands.
    Nothing in the file says whether "1.234" has decimals or thousands.
    "#);
    let mut pinned = model("rate decimal", "");
    pinned.format.decimal = Some(DecimalMark::Comma);
    assert_snapshot!(run(&pinned, "rate\n1,234\n1.234\n1.5"), @r#"
    1.234
    1234
    4 type rate: expected a number, found "1.5"
    Refused. 3 records: 2 valid, 1 invalid
    "#);
}

#[test]
fn the_last_row_of_a_long_file_can_settle_the_first() {
    let rows = "03/04/2031;1.234;a\n".repeat(40_000);
    let data = [b"from;rate;part\n", rows.as_bytes(), b"04/25/2031;0,5;gr\xFCn\n"].concat();
    let outcome = run(&model(FIELDS, ""), data);
    assert!(outcome.starts_with("2031-03-04|1234|a\n"));
    assert!(outcome.ends_with("2031-04-25|0.5|grün\nAccepted. 40001 records: 40001 valid, 0 invalid"));
}

#[test]
fn an_open_quote_costs_its_own_line() {
    assert_snapshot!(run(&model("id integer; part text", ""), "id,part\n1,\"bolt\n2,nut\n3,\"washer\"\n4,pin\n5\n6,\"\"\n7,\"open\n8,x"), @"
    2|nut
    3|washer
    4|pin
    6|
    8|x
    2 syntax : a malformed quote starts in cell 2: close it, and double those inside
    6 syntax : expected 2 cells as in the header, found 1
    8 syntax : a malformed quote starts in cell 2: close it, and double those inside
    Refused. 8 records: 5 valid, 3 invalid
    ");
}

#[test]
fn a_nearly_empty_last_row_is_a_row() {
    assert_snapshot!(run(&model("part text; rate decimal!; from date", ""), "part,rate,from\nbolt,1,2031-01-01\nnut,,\n"), @"
    bolt|1|2031-01-01
    3 mandatory rate: expected a value, found none
    Refused. 2 records: 1 valid, 1 invalid
    ");
}

#[test]
fn no_row_is_taken_for_a_title_a_header_or_a_note() {
    let model = model("name text; city text; n integer", "");
    for (data, records) in [
        ("Export\nname,city,n\nAnn,Rome,1\nCarl", 2),
        ("Export\nname,city,n\nAnn,Rome,1\nCarl,,\nDora,,", 3),
        ("name,city,n\nAnn,Rome,1\n\n\"Carl Ek,Bern,3", 2),
        ("name,city,n\nAnn,Rome,1\n\nCarl Ek;Bern;3", 2),
        ("name,city,n\nTotal,Paris,1", 1),
        ("name,city,n\nAnn,Rome,1\n,Total,1\n\nSource: the office", 2),
        (",,1\nAnn,Rome,2\nBob,Oslo,3", 3),
        ("Ann,Rome,1\nBob,City,2\nCarl,Bern,3", 3),
        ("name,city,n\nAnn,Rome,1\n\u{FEFF}Name,City,N\nBob,Oslo,2", 2),
    ] {
        assert_eq!(Memory::of(&[("a.csv", data)]).deliver(&model).unwrap().verdict.report.records, records, "{data}");
    }
}

#[test]
fn headers_are_told_by_their_looks() {
    for (data, header) in [
        ("Exported,2031-01-05\n\nid,name,qty\n1,Ann,5", "id name qty"),
        ("Supplier,ACME,2031,,\nid,name,qty,a,b\n1,Ann,5,x,y\n2,Bob,6,x,y", "id name qty a b"),
        ("Report,Sales\nname,city,land\nAnn,Rome,IT", "name city land"),
        (",name,city\na,Bob,Paris\nb,Al,Rome\nc,Cy,12", " name city"),
        ("country,2010,2015\nPeru,1.5,2\nChile,3,4", "country 2010 2015"),
        ("sku,2031-01\na,1\nb,2", "sku 2031-01"),
        ("n\n1,5\n2,25", "n"),
        ("Peru,2010\nChile,2011", " "),
    ] {
        let layout = Head::new(data.as_bytes(), Medium::Delimited, &Format::default()).unwrap().guess().unwrap();
        assert_eq!(layout.headings.join(" "), header, "{data}");
    }
}

#[test]
fn only_values_have_a_say_in_the_conventions() {
    let model = model("from date; n integer", "");
    for data in ["from\tn\n\t1.000\n\t950", "from;n\n;1,234\n;5,", "from,n\n31/02/2031,1\n03/04/2031,2"] {
        assert!(run(&model, data).starts_with("Nothing in the file says"), "{data}");
    }
}

#[test]
fn an_encoding_is_told_wherever_its_letters_are() {
    let model = model("part text", "");
    assert_snapshot!(run(&model, ["part\nMüller\nZoë\n".as_bytes(), b"Caf\xE9"].concat()), @"
    Müller
    Zoë
    4 syntax : some bytes here are not UTF-8 text
    Refused. 3 records: 2 valid, 1 invalid
    ");
    for before in [245_000, 250_000, 262_100] {
        assert!(
            run(&model, format!("part\n{}Müller\n{}", "a\n".repeat(before), "b\n".repeat(20_000)))
                .contains("\nMüller\n")
        );
    }
}

#[test]
fn a_row_past_the_limit_is_refused() {
    assert_snapshot!(read(&format!("part\n{}", "x".repeat(70 << 20))), @"rows.csv: Line 2 is over the limit of 16 MiB for one row.");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_the_csv_crate_writes_reads_back(rows in proptest::collection::vec(["[a ,;\"\r\né]{0,25}", "a[a ,;\"\r\né]{0,5}"], 1..5), chunk in 1..40_usize) {
        let mut writer = csv::Writer::from_writer(b"x,y\n".to_vec());
        for row in &rows { writer.write_record(row).unwrap(); }
        let format = Format { separator: Some(Separator::Comma), ..Format::default() };
        let layout = Head::new(b"x,y", Medium::Delimited, &format).unwrap().guess().unwrap();
        let (mut reader, mut read) = (Reader::new(layout, &format), Vec::new());
        for bytes in writer.into_inner().unwrap().chunks(chunk).chain([&[][..]]) {
            let batch = reader.read(bytes, bytes.is_empty()).unwrap();
            read.extend(batch.rows.iter().map(|row| batch.cells(row).iter().map(|it| it.text.to_string()).collect::<Vec<_>>()));
        }
        prop_assert_eq!(read, rows);
    }

    #[test]
    fn the_quick_way_takes_only_what_the_full_one_does(
        text in "-?[0-9]{0,20}(\\.[0-9]{0,3})?|[0-9]{4}-[01][0-9]-[0-3][0-9]([ T][0-2][0-9]:[0-6][0-9]:[0-6][0-9](\\.[0-9]{0,4})?Z?)?"
    ) {
        for name in ["tinyint", "smallint unsigned", "integer", "bigint", "decimal(5,2)", "double", "char(3)", "date", "timestamp(2)", "timestamptz(0)"] {
            let of: schemawright_core::table::FieldType = name.parse().unwrap();
            prop_assert!(!of.is_plain(&text) || of.read(&text).is_ok(), "{} as {}", text, name);
        }
    }
}

#[test]
fn a_total_that_may_be_a_row_is_named() {
    let files = Memory::of(&[("rows.csv", "from,part,rate\n2031-04-25,a,1.5\n,Total,1.5")]);
    assert_snapshot!(files.deliver(&model(FIELDS, "")).unwrap().verdict.files[0].notes.join("\n"), @r#"Line 3 has "Total" after an empty first cell, and is read as a row. If it is a total, delete it."#);
}

#[test]
fn flat_json_is_refused_where_its_keys_would_fill_the_memory() {
    let refusal =
        |json: String| Memory(vec![("rows.ndjson".to_owned(), json.into_bytes())], 1 << 20).outcome(&model(FIELDS, ""));
    let keys = |count: usize| (0..count).map(|key| format!("{{\"k{key}\":1}}\n")).collect::<Vec<_>>().concat();
    assert_eq!(refusal(keys(2001)), "rows.ndjson: The objects have more keys than the limit of 2000 columns.");
    assert!(refusal(keys(1999) + &"{\"part\":1}\n".repeat(10_000)).contains("limit of 16000000 cells"));
}

#[test]
fn the_computed_values_of_a_row_share_one_limit() {
    let model = model("a text; b text = a || a; c text = b || b; d text = c", "");
    let outcome = run(&model, format!("a\n{}", "x".repeat(2 << 20)));
    assert!(outcome.contains("d: the row's computed values are over the limit of 16 MiB"), "{outcome:.300}");
}
