//! Workbooks that another library wrote.

use std::io::{Cursor, Write};

use insta::assert_snapshot;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use schemawright_formats::workbook::unpack;

fn sheets(bytes: &[u8]) -> Result<String, String> {
    let mut text = String::new();
    let names = unpack(bytes, &mut |_, piece| {
        text.push_str(piece);
        Ok(())
    })?;
    Ok(format!("{names:?}\n{}", text.replace('\t', "→")))
}

#[test]
fn cells_keep_their_place_and_their_value() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Prices").unwrap();
    sheet.write_row(1, 1, ["0042", "a \"b\"\nc", "1,5"]).unwrap();
    sheet.write_row(2, 0, [0.1 + 0.2, 1e-7, 9_007_199_254_740_991.0, 9_007_199_254_740_992.0, 1e20, -0.0]).unwrap();
    for (column, (text, format)) in
        (0..).zip([("2031-04-25", "dd.mm.yy"), ("2031-04-25 14:30:05.250", "m/d/yy h:mm"), ("14:30", "hh:mm")])
    {
        sheet
            .write_with_format(
                3,
                column,
                ExcelDateTime::parse_from_str(text).unwrap(),
                &Format::new().set_num_format(format),
            )
            .unwrap();
    }
    sheet.write(3, 4, true).unwrap();
    sheet.write_with_format(3, 5, 42, &Format::new().set_num_format("00000")).unwrap();
    workbook.add_worksheet().set_hidden(true).write(0, 0, "unseen").unwrap();
    assert_snapshot!(sheets(&workbook.save_to_buffer().unwrap()).unwrap(), @r#"
    ["Prices"]

    →"0042"→"a ""b""
    c"→"1,5"
    0.3→0.0000001→9007199254740991→"≈9007199254740992"→100000000000000000000→0
    2031-04-25→2031-04-25 14:30:05.250→14:30:00→→true→"00042"
    "#);
}

#[test]
fn an_archive_that_is_no_workbook_is_refused() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<sst/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    assert!(sheets(&bytes).unwrap_err().starts_with("It is no XLSX workbook"));

    // The size that the part unpacks to, in the archive's directory.
    let size = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 24;
    bytes[size..size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_snapshot!(sheets(&bytes).unwrap_err(), @"What is beside its sheets unpacks to more than the limit of 512 MiB. Save the sheets as CSV.");
}
