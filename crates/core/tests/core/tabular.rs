//! Delimited text as people save it.

use insta::assert_snapshot;
use proptest::prelude::*;
use schemawright_core::table::FieldType;
use schemawright_core::tabular::{Conventions, Records, Tabular, folded};

use crate::seeded;

/// Reads the columns `from`, `to`, `rate` and `part`.
fn read(text: &str) -> String {
    let type_of = |heading: &str| match folded(heading).as_str() {
        "from" | "to" => Some(FieldType::Date),
        "rate" => Some(FieldType::Decimal(None)),
        other => (other == "part").then_some(FieldType::Text),
    };
    let tabular = Tabular::find(text, |heading| type_of(heading).is_some()).unwrap();
    let types: Vec<_> = tabular.header.iter().map(|heading| type_of(heading)).collect();
    let conventions = match tabular.conventions(&types, Conventions::default()) {
        Ok(conventions) => conventions,
        Err(question) => return question.to_string(),
    };
    let rows = tabular.rows().map(|row| match row {
        Ok(row) => {
            let values = row
                .cells
                .iter()
                .zip(&types)
                .filter_map(|(cell, of)| Some((tabular.value(cell, (*of)?, conventions), (*of)?)));
            let values = values
                .map(|(value, of)| value.map_or("-".to_owned(), |it| of.read(&it).unwrap_or_else(|it| it.message)));
            values.collect::<Vec<_>>().join("|")
        }
        Err(malformed) => format!("line {}: {}", malformed.line, malformed.message),
    });
    rows.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_ways_to_save_one_table_read_alike() {
    for text in [
        "from,rate,part\n2031-04-03,1234.5,bolt\n2031-04-25,2,\n",
        "Rates, as of May;;\r\n;;\r\nFROM;Rate;Part;\r\n03.04.2031;1.234,5;bolt;\r\n;;\r\n25.04.2031;2;;\r\n",
        "sep=\t\rfrom\trate\tpart\r4/3/2031\t\"1,234.50\"\tbolt\r4/25/2031\t2\t",
        "from, rate, part\n3 Apr 2031, 1234.5, bolt\n\"April 25, 2031\", 2, \n",
    ] {
        assert_eq!(read(text), "2031-04-03|1234.5|bolt\n2031-04-25|2|-", "{text}");
    }
}

#[test]
fn the_file_settles_its_conventions_or_the_user_is_asked() {
    assert_snapshot!(read("from;to;rate\n03/04/2031;25/04/2031;1,5\n25/04/2031;31/04/2031;2,25"), @r#"
    2031-04-03|2031-04-25|1.5
    2031-04-25|expected a date such as 2031-04-25, found "2031-04-31", which is not on the calendar or the clock|2.25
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
}

#[test]
fn an_open_quote_costs_its_own_line() {
    assert_snapshot!(read("id,part\n1,\"bolt\n2,nut\n3,\"washer\"\n4,pin\n5\n6,\"\""), @"
    line 2: a malformed quote starts in cell 2: close it, and double those inside
    nut
    washer
    pin
    line 6: expected 2 cells as in the header, found 1
    ");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_the_csv_crate_writes_reads_back(rows in proptest::collection::vec(["[a ,;\"\r\né]{0,5}", "[a ,;\"\r\né]{0,5}"], 1..5)) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &rows { writer.write_record(row).unwrap(); }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let read: Vec<Vec<_>> = Records::new(&text, b',').map(|row| row.unwrap().cells.into_iter().map(|it| it.text.into_owned()).collect()).collect();
        prop_assert_eq!(read, rows);
    }
}
