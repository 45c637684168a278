//! Rows from files.

use insta::assert_snapshot;
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::table::Store;
use schemawright_core::text;
use schemawright_sandbox::import;

use crate::{EVERY_SETTING, SHOP, User};

pub fn imported(script: &[u8]) -> String {
    let tables = import(&[script.to_vec()], false, None).unwrap().tables;
    text::write(&Project::new("", [], tables.into_iter().map(|(table, _)| Model::Table(table)).collect()))
}

#[test]
fn each_row_that_does_not_fit_is_named_and_the_others_go_in() {
    let mut user = User::new(SHOP, "orders");
    assert_snapshot!(user.load(b"ID;Buyer;hue\n1;M\xFCller & S\xF6hne;red\n1;twice;\nx;;\n;nobody;\n".as_slice()), @r#"
    4 records: 1 valid, 3 invalid
    3 primary-key id: another row has this key
    4 type id: expected an integer, found "x"
    5 mandatory id: expected a value, found none
    Cells are separated by semicolons.
    Left out, as no field of orders: hue.
    The encoding is windows-1252.
    The rows for orders come without state and revision.
    "#);
    assert_eq!(user.rows("id buyer state revision"), "1|Müller & Söhne|A|1");
    assert_snapshot!(user.open("order_lines", Store::Relational).load("order id,position,amount\n1,1,0.0625\n7,1,1\n"), @"
    2 records: 1 valid, 1 invalid
    3 relation order_id: no row of orders has id 7
    ");
    assert_eq!(user.rows("order_id amount"), "1|0.0625");
}

#[test]
fn nothing_is_loaded_from_a_file_that_raises_a_question_or_is_no_table() {
    let mut user = User::new(EVERY_SETTING, "types");
    assert_snapshot!(["a,i\n1,03/04/2031", "x,y\n1,2", "a,A\n1,2", "PK\x03\x04\0\0"].map(|file| user.load(file)).join("\n"), @r#"
    Nothing in the file says whether "03/04/2031" starts with the day or the month.
    data: No header names a field of types, such as a, b or c.
    data: Two columns are both for a. Rename or remove one.
    data: No header names a field of types, such as a, b or c.
    "#);
    assert_eq!(user.rows("a"), "");
}

#[test]
fn a_dump_loads_children_before_their_parents() {
    let mut user = User::new(SHOP, "orders");
    let dump = "COPY public.order_lines (order_id, position) FROM stdin;\n1\t1\n\\.\nINSERT INTO orders VALUES (1, 'it''s', 'A', 4), (2);\nINSERT INTO other VALUES (1);";
    assert_snapshot!(user.load(dump), @"
    3 records: 2 valid, 1 invalid
    4 syntax : expected 4 values, found 1
    The rows for order_lines come without amount.
    There is no table other, so its rows are left out.
    ");
    assert_eq!(user.rows("buyer revision"), "it's|4");
}

#[test]
fn raw_bytes_in_a_dump_leave_its_text_alone() {
    let head = "/*!40101 SET NAMES utf8mb4 */; CREATE TABLE t (s text, b blob, f bit(1)); INSERT INTO t VALUES ('café', NULL, NULL),";
    let dump = [head.as_bytes(), b"ROW(\"it\\\"s\",_binary '\xFF\\'',_binary '\\0');"].concat();
    let mut user = User::new(&imported(&dump), "t");
    user.load(dump);
    assert_eq!(user.rows("s b f"), "café|-|- it\"s|0xff27|false");
}

#[test]
fn the_rows_of_pg_dump_find_their_table_and_their_defaults() {
    let dump = "CREATE TABLE public.t (n numeric, d text DEFAULT lower('X'), at timestamptz CHECK (at >= '2020-01-01'),
            whole int GENERATED ALWAYS AS (n::integer) STORED) PARTITION BY RANGE (n);
        CREATE TABLE public.t_1 PARTITION OF public.t DEFAULT;
        INSERT INTO public.t_1 OVERRIDING SYSTEM VALUE VALUES (2.75, DEFAULT, '2020-01-01 00:00:00.5+00');
        INSERT INTO auth.t VALUES (1, NULL, NULL);";
    let mut user = User::new(&imported(dump.as_bytes()), "t");
    assert!(user.load(dump).contains("There is no table auth.t"));
    assert_eq!(user.rows("d whole"), "x|3");
}

#[test]
fn the_download_opens_in_a_plain_sqlite_and_loads_again() {
    let mut user = User::new(EVERY_SETTING, "order");
    user.insert("fee=0.0625 paid=true");
    let (bytes, mut plain) =
        (user.sandbox.to_portable_bytes().unwrap(), rusqlite::Connection::open_in_memory().unwrap());
    plain.deserialize_read_exact(rusqlite::MAIN_DB, &*bytes, bytes.len(), true).unwrap();
    assert_eq!(
        plain.query_one(r#"SELECT fee || label FROM "order" ORDER BY fee"#, [], |row| row.get(0)),
        Ok("0.0625o'clock-".to_owned())
    );
    let mut other = User::new(EVERY_SETTING, "order");
    other.load(bytes);
    assert_eq!(other.row(0), user.row(0));
}

#[test]
fn a_script_in_utf_16_reads_as_in_utf_8() {
    let script = include_str!("../../../../tests/fixtures/awkward.sqlserver.sql");
    let wide: Vec<u8> = format!("\u{FEFF}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(imported(&wide).contains("Cargo Bay") && imported(&wide) == imported(script.as_bytes()));
}

#[test]
#[ignore = "needs SCHEMAWRIGHT_CORPUS"]
fn chinook_loads_whole_from_each_of_its_scripts() {
    for (dialect, invoices) in
        [("postgres", "invoice"), ("mysql", "Invoice"), ("sqlite", "Invoice"), ("sqlserver", "Invoice")]
    {
        let script =
            std::fs::read(format!("{}/ddl/chinook.{dialect}.sql", std::env::var("SCHEMAWRIGHT_CORPUS").unwrap()))
                .unwrap();
        let mut user = User::new(&imported(&script), invoices);
        assert_eq!(user.load(script), "15607 records: 15607 valid, 0 invalid", "{dialect}");
        assert_eq!(user.sql("SELECT decimal_sum(total) FROM invoice"), "2328.60");
    }
}

#[test]
fn sql_in_a_cell_is_text_and_what_a_script_changes_is_named() {
    let mut user = User::new(SHOP, "orders");
    user.load("id,buyer,state,revision\n1,Robert'); DROP TABLE orders;--,A,1\n");
    assert_eq!(user.rows("buyer"), "Robert'); DROP TABLE orders;--");
    let said = user.load("INSERT INTO orders VALUES (2, 'b', 'A', 1);\nDELETE FROM orders;");
    assert!(said.ends_with("Left out: Statements that change or delete rows (line 2)."), "{said}");
}
