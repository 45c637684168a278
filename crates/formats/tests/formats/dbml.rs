//! DBML in and out. `tests/formats.spec.js` puts both to `@dbml/core`.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::table::{Action, Field, FieldType, Index, Key, Relation, Table};
use schemawright_core::text;
use schemawright_formats::dbml;
use schemawright_formats::import::{Imported, Source};

use crate::{project, seeded, sentences, spelt};

const AWKWARD: &str = include_str!("../../../../tests/fixtures/awkward.dbml");

fn import(text: &str) -> Imported {
    let import = dbml::import(text, None);
    Imported {
        models: import.tables.into_iter().map(|(table, _)| Model::Table(table)).collect(),
        remarks: import.remarks,
    }
}

#[test]
fn as_people_write_it() {
    assert_eq!(Source::of("", AWKWARD), Some(Source::Dbml));
    assert_snapshot!(spelt(&import(AWKWARD)), @r#"
    {
      "kind": "table",
      "name": "users",
      "dialect": "postgres",
      "description": "People.\n  Indented.",
      "fields": [
        { "name": "id", "type": "integer", "mandatory": true, "counter": { "from": "internal" } },
        { "name": "full \"name\"", "type": "varchar(80)", "description": "It's\n  theirs" },
        { "name": "tags", "type": "text", "nativeType": "text[]" },
        { "name": "created", "type": "timestamp", "mandatory": true, "defaultExpression": "now()" },
        { "name": "note", "type": "text" }
      ],
      "primaryKey": ["id"],
      "uniqueKeys": [{ "fields": ["full \"name\""] }]
    }
    {
      "kind": "table",
      "name": "orders",
      "schema": "sales",
      "dialect": "postgres",
      "fields": [
        { "name": "id", "type": "bigint", "mandatory": true, "counter": { "from": "internal" } },
        { "name": "line", "type": "integer", "mandatory": true, "default": -1 },
        { "name": "user_id", "type": "integer" },
        { "name": "state", "type": "varchar(7)", "default": "open", "allowedValues": ["open", "on hold"] },
        { "name": "total", "type": "decimal(10,2)", "default": 1.50 }
      ],
      "primaryKey": ["id", "line"],
      "indexes": [{ "name": "by_user", "fields": ["user_id", "state"] }],
      "checks": [
        { "expression": "line <> 0" },
        { "name": "positive", "expression": "total >= 0" }
      ],
      "relations": [{ "from": ["user_id"], "schema": "", "table": "users", "to": ["id"] }]
    }
    {
      "kind": "table",
      "name": "profiles",
      "dialect": "postgres",
      "fields": [{ "name": "user_id", "type": "integer" }],
      "uniqueKeys": [{ "fields": ["user_id"] }],
      "relations": [
        { "name": "own", "from": ["user_id"], "table": "users", "to": ["id"], "onDelete": "cascade" },
        { "from": ["user_id"], "schema": "sales", "table": "orders", "to": ["line"], "enforced": false }
      ]
    }
    Skipped: Notes on the values of an enum (line 11)
    Skipped: The setting headercolor (line 16)
    Approximated: text[] is read as text (line 21)
    Approximated: The enum sales.state is written out as allowed values (line 33)
    Skipped: The type of an index (line 38)
    Skipped: Unique indexes on expressions (line 39)
    Approximated: One to one is kept by a unique key (line 48)
    Approximated: Many to many is read as a relation that is not enforced; a database needs a table between them (line 49)
    Skipped: Table groups (line 53)
    "#);
}

#[test]
fn what_cannot_be_read_has_its_line() {
    let remarks = import(
        "Table a {\n id int\n stray\n}\nRef: b.id > a.id\nTable a { x int }\nTable c {\n id int [note: 'open]\n}",
    )
    .remarks;
    assert_snapshot!(remarks.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"), @"
    stray: expected a column's name and its type (line 3)
    A reference from b, which is no table here (line 5)
    a: expected a name that no other table has (line 6)
    The table c: Add a field to the table. (line 7)
    There is no ' for what opens here, so the rest of the file is not read (line 8)
    ");
}

#[test]
fn an_export_names_what_dbml_lacks() {
    let tables: Vec<Table> =
        project(include_str!("../../../../tests/fixtures/format-1.tables.json")).tables().cloned().collect();
    assert_snapshot!(sentences(&dbml::export("", &tables).notes), @"
    order (id): A counter is a plain increment in DBML.
    order (twice and label): A virtual field is a plain column in DBML.
    order: DBML has no descending indexes.
    order: DBML has no logical deletes, versions or change marks.
    order: DBML has no partial indexes, so these cover all rows and are not unique.
    order (photo and seen): DBML has no stamps on update, file identifiers or translations.
    trip (id, number and ticket): A counter is a plain increment in DBML.
    trip: DBML has no logical deletes, versions or change marks.
    geo.port (name and about): DBML has no stamps on update, file identifiers or translations.
    types: The tables differ in dialect, so this has standard types, and its expressions as they are written.
    Item: DBML has no stores, mirroring or scheduled exports.
    Item: The one in Spanner is left out, since DBML has no stores.
    Unit: DBML has no stores, mirroring or scheduled exports.
    Unit: The one in Spanner is left out, since DBML has no stores.
    settings: DBML has no stores, mirroring or scheduled exports.
    ");
}

fn field() -> impl Strategy<Value = Field> {
    let text = "[a \"'`\\\\\n{}é/*]{0,4}";
    (select(FieldType::EXAMPLES), any::<bool>(), text, 0..4, text).prop_map(
        |(name, mandatory, description, extra, value)| {
            let mut field = Field { mandatory, description, ..Field::new("", name.parse().unwrap()) };
            match (extra, name) {
                (0, "text") => field.default = Some(field.field_type.literal(&value)),
                (0, "decimal(12,2)") => field.default = Some(field.field_type.literal("-1.50")),
                (0, "uuid") => field.uuid = true,
                (1, "integer" | "varchar(255)" | "char(1)") => {
                    field.allowed_values = ["7", "1"].map(|it| field.field_type.literal(it)).into();
                }
                (2, "text") => {
                    (field.field_type, field.allowed_values) =
                        (FieldType::Varchar(3), vec![FieldType::Text.literal("a\"b")]);
                }
                _ => {}
            }
            field
        },
    )
}

fn tables() -> impl Strategy<Value = Vec<Table>> {
    let table = (prop::collection::vec(field(), 1..5), "[a \"'.\\\\é]{0,3}", select(vec!["", "s"]), any::<[bool; 4]>());
    prop::collection::vec(table, 1..4).prop_map(|tables| {
        let mut made: Vec<Table> = Vec::new();
        for (position, (mut fields, name, schema, [is_wide, is_unique, enforced, cascades])) in
            tables.into_iter().enumerate()
        {
            let key = |name: &str| Field { mandatory: true, ..Field::new(name, FieldType::INTEGER) };
            fields.iter_mut().enumerate().for_each(|(index, field)| field.name = format!("f{name}{index}"));
            fields.extend([key("id"), key("Note"), key("indexes")]);
            let mut table = Table { schema: schema.to_owned(), fields, ..Table::new(&format!("t{name}{position}")) };
            table.primary_key = ["id", "Note"][..=usize::from(is_wide)].iter().map(|&it| it.to_owned()).collect();
            table.indexes =
                vec![Index { name: "by it".to_owned(), fields: vec!["Note".to_owned()], ..Index::default() }];
            table
                .unique_keys
                .extend(is_unique.then(|| Key { name: String::new(), fields: vec!["indexes".to_owned()] }));
            if let Some(target) = made.last() {
                let from = ["indexes", "id"][..target.primary_key.len()].iter().map(|&it| it.to_owned()).collect();
                let on_delete = if cascades { Action::Cascade } else { Action::NoAction };
                let mut relation = Relation { from, enforced, on_delete, ..Relation::default() };
                relation.lead_to(&table, target);
                table.relations.push(relation);
            }
            made.push(table);
        }
        made
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn an_export_comes_back_equal(tables in tables()) {
        let export = dbml::export("p", &tables);
        let back = import(&export.value);
        prop_assert_eq!((export.notes, back.remarks), (vec![], vec![]), "{}", export.value);
        prop_assert_eq!(back.models, tables.into_iter().map(Model::Table).collect::<Vec<_>>(), "{}", export.value);
    }

    #[test]
    fn a_damaged_file_still_gives_sound_tables(cuts in prop::collection::vec((0..AWKWARD.len(), 0..12_usize, "[(){}\\[\\],.:'\"`é \n~]?"), 1..4)) {
        let mut damaged = AWKWARD.to_owned();
        for (start, length, text) in cuts {
            let [start, end] = [start, start + length].map(|at| damaged.floor_char_boundary(at));
            damaged.replace_range(start..end, &text);
        }
        prop_assert!(!text::check(&text::write(&Project::new("p", [], import(&damaged).models))).has_errors());
    }
}
