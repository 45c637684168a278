//! Biotz schemas: their meanings on the way in, and what would not fit on the way out.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use schemawright_formats::biotz;
use schemawright_formats::import::Source;

use crate::{EVERY_SETTING, account, first_schema, import_files, run, seeded, sentences};

/// With `%` for the prefix of a type.
fn prefixed(text: &str) -> String {
    text.replace('%', ":biotz.message-schema/")
}

#[test]
fn a_schema_keeps_its_meaning() {
    let text = prefixed(
        r#"; A pump.
        [%message [%object
          ["ts" [%rfc-3339-timestamp {:record-name "timestamp", :record-timestamp true}]]
          ["p" {:optional true} [%nilable [%decimal {:record-name "pressure" :color :red
            :transformations [{:type :scale+offset :parameters {:scale 1.50000000000000000001M :offset -2}}]}]]]
          #_["gone" [%text]]
          ["n" [%coll-of-unrelated-items [%integer {:record-name "n"}] [%base16-integer-as-string {:record-name "h"}]]]]]"#,
    );
    assert_snapshot!(account(&text), @r#"
    {
      "kind": "payload",
      "name": "messages",
      "deviceType": "Device",
      "messageType": "Messages",
      "root": {
        "type": "object",
        "allowUnknownKeys": true,
        "items": [
          { "key": "ts", "name": "timestamp", "type": "timestamp-rfc3339", "utcOnly": true, "payloadTimestamp": true },
          {
            "key": "p",
            "name": "pressure",
            "type": "decimal",
            "mandatory": false,
            "nullable": true,
            "transforms": [{ "scale": 1.50000000000000000001, "offset": -2 }]
          },
          {
            "key": "n",
            "type": "tuple",
            "items": [
              { "name": "n", "type": "integer", "minimum": -2147483648, "maximum": 2147483647 },
              { "name": "h", "type": "integer-hex", "signedBits": 32 }
            ]
          }
        ]
      }
    }
    Skipped: The property :color (line 4)
    "#);
    let imported = import_files(Source::Biotz, &[("", &text)]).unwrap();
    let messages = r#"{"ts": "2024-01-01T00:00:00Z", "n": [2147483647, "FFFFFFFF"], "other": 1}
        {"ts": "2024-01-01T00:00:00+00:00", "n": [2147483648, "100000000"]}"#;
    let report = run(imported.models[0].schema().unwrap(), messages, ()).report;
    assert_eq!((report.valid, report.violations.len()), (1, 3));
}

#[test]
fn errors_have_their_line() {
    let errors = [
        "[%message\n[%object [\"a\" [%txet]]]]",
        "[%message\n[%text {:record-name}]]",
        "[%message\n[%object\n[\"a\" [%text]]]",
        "[%message [%object [:a [%text]]]]",
    ];
    assert_snapshot!(errors.map(|text| account(&prefixed(text))).join("\n"), @"
    Line 2: txet is no type of Biotz; the nearest is text.
    Line 2: a key of this map has no value.
    Line 3: expected ], to close what line 1 opens.
    Line 1: expected a key in double quotes.
    ");
    assert!(account(&prefixed(&"[%message ".repeat(100_000))).contains("limit"));
}

#[test]
fn an_export_names_what_would_not_fit() {
    let boiler = biotz::export(&first_schema(include_str!("../../../../examples/boiler.json"))).unwrap();
    assert_snapshot!(boiler.value.replace(":biotz.message-schema/", "%") + &sentences(&boiler.notes), @r#"
    [%message
     [%object
      ["fw"
       [%text {:record-name "firmware"}]]
      ["serial"
       [%integer {:record-name "serial"}]]
      ["data"
       [%coll-of-identical-items
        [%object
         ["ts"
          [%unix-timestamp-int {:record-name "timestamp" :record-timestamp true}]]
         ["t"
          [%base16-integer-as-string {:record-name "temperature" :transformations [{:type :scale+offset :parameters {:scale 1.5 :offset -2}}]}]]
         ["p" {:optional true}
          [%nilable
           [%base10-decimal-as-string {:record-name "pressure"}]]]
         ["burner"
          [%coll-of-unrelated-items
           [%boolean {:record-name "lit"}]
           [%integer {:record-name "load" :transformations [{:type :scale+offset :parameters {:scale 0.1 :offset 0}}]}]]]]]]]]
    boiler_readings (/serial and /data/*/burner/1): An integer has 32 bits there.
    boiler_readings (/data/* and the message): Biotz allows unknown keys.
    boiler_readings (/data/*/t): Hexadecimal text is signed and has 32 bits there, so some values would change.
    boiler_readings (time): It is named timestamp there.
    "#);
    assert_snapshot!(sentences(&biotz::export(&first_schema(EVERY_SETTING)).unwrap().notes), @r#"
    meter "A" (/serial): An integer has 32 bits there.
    meter "A" (/at, /, /energy, /serial and /volts): Biotz checks no bounds, lengths, patterns or allowed values.
    meter "A" (/flags/3 and /flags): Biotz has no type for this, so it is left out.
    meter "A" (/reg and the message): Biotz keeps no descriptions or units of measure.
    meter "A" (/at and /boot): Biotz reads a time as milliseconds, so this would be stored wrongly.
    meter "A" (/seen): Biotz refuses a time with an offset other than Z.
    meter "A" (/): Biotz will refuse an empty key.
    meter "A": Biotz will refuse this until each collection of identical items has one payload timestamp, and there is no other.
    meter "A" (/reg and /raw): Hexadecimal text is signed and has 32 bits there, so some values would change.
    meter "A" (/volts/*): It cannot be null there.
    meter "A" (time): It is named timestamp there.
    "#);
}

fn forms() -> impl Strategy<Value = String> {
    let plain = select(vec![
        "text",
        "boolean",
        "boolean-as-string",
        "boolean-as-integer",
        "unix-timestamp-int",
        "unix-timestamp-str",
        "rfc-3339-timestamp",
    ]);
    let numbers = select(vec![
        "integer",
        "decimal",
        "base10-integer-as-string",
        "base16-integer-as-string",
        "base10-decimal-as-string",
    ]);
    let fx = "(\\{:type :scale\\+offset :parameters \\{:scale [1-9](\\.[0-9]{1,25})? :offset -?[1-9]\\}\\} ){0,2}";
    let leaf = prop_oneof![
        plain.prop_map(|name| format!("[%{name} {{:record-name \"a\"}}]")),
        (numbers, fx).prop_map(|(name, fx)| format!("[%{name} {{:record-name \"n\" :transformations [{fx}]}}]")),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let member = (inner.clone(), any::<bool>())
            .prop_map(|(it, is_nilable)| if is_nilable { format!("[%nilable {it}]") } else { it });
        let entry = |(key, (item, is_optional)): (String, (String, bool))| {
            format!("[{} {{:optional {is_optional}}} {item}]", serde_json::Value::from(key))
        };
        prop_oneof![
            inner.prop_map(|it| format!("[%coll-of-identical-items {it}]")),
            prop::collection::vec(member.clone(), 1..3)
                .prop_map(|all| format!("[%coll-of-unrelated-items {}]", all.concat())),
            prop::collection::btree_map("[a\"\\\\é;\\]\n]{1,2}", (member, any::<bool>()), 1..3)
                .prop_map(move |all| format!("[%object {}]", all.into_iter().map(entry).collect::<String>())),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_came_in_goes_out_and_comes_back_equal(form in forms()) {
        let read = |text: &str| import_files(Source::Biotz, &[("", text)]).unwrap().models;
        let models = read(&prefixed(&format!("[%message {form}]")));
        let export = biotz::export(models[0].schema().unwrap()).unwrap();
        prop_assert!(export.notes.iter().all(|note| note.message.contains("payload timestamp")), "{:?}", export.notes);
        prop_assert_eq!(read(&export.value), models);
    }
}
