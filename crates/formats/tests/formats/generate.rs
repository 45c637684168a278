//! Random schemas, each with messages that are mostly right and sometimes just wrong.

use proptest::prelude::*;
use proptest::sample::select;
use schemawright_core::payload::Schema;
use serde_json::{Value, json};

/// An item, and the values to try on it.
#[derive(Debug, Clone)]
pub struct Case {
    pub item: Value,
    pub values: BoxedStrategy<Value>,
}

/// An item's settings, and values around the edges of what it takes. JSON Schema can express all of these rules.
#[rustfmt::skip]
const LEAVES: &[(&str, &str)] = &[
    (r#"{"type": "ignore"}"#, r#"[1, "a", {"a": [1]}]"#),
    (r#"{"type": "text"}"#, r#"["", "a"]"#),
    (r#"{"type": "text", "minLength": 2, "maxLength": 3}"#, r#"["ab", "😀😀😀", "😀", "abcd"]"#),
    (r#"{"type": "text", "pattern": "^\\w[\\d.]+$"}"#, r#"["a1", "_1.2", "a٣", "é1", "a1\n"]"#),
    (r#"{"type": "text", "allowedValues": ["on", ""]}"#, r#"["on", "", "ON"]"#),
    (r#"{"type": "boolean"}"#, "[true, false]"),
    (r#"{"type": "boolean", "allowedValues": [true]}"#, "[true, true, false]"),
    (r#"{"type": "text", "maxLength": 1, "allowOtherTypes": true}"#, r#"["a", "ab", 12, [1]]"#),
    (r#"{"type": "integer", "allowedValues": [3, 1], "allowOtherTypes": true}"#, r#"[3, 2, 1.5, "a"]"#),
    (r#"{"type": "decimal", "exclusiveMinimum": 0, "exclusiveMaximum": 1, "multipleOf": 0.25}"#, "[0.25, 0.750, 0, 1, 0.3]"),
    (r#"{"type": "decimal", "transforms": [{"scale": 0.10, "offset": -2}], "unitOfMeasure": "bar", "formerly": "p"}"#, "[1.5]"),
    (r#"{"type": "timestamp-rfc3339", "utcOnly": true}"#, r#"["2024-02-29T23:59:59.5Z", "2024-02-29T23:59:59+00:00", "2024-02-29t23:59:59Z"]"#),
    (r#"{"type": "boolean-text"}"#, r#"["true", "FALSE", "True", "1"]"#),
    (r#"{"type": "boolean-integer"}"#, "[0, 1, 1.0, 2]"),
    (r#"{"type": "integer"}"#, "[0, 12.0, 1e3, 9223372036854775807, -9223372036854775808, 9223372036854775808, -9223372036854775809]"),
    (r#"{"type": "integer", "minimum": -1.5, "maximum": 9007199254740992}"#, "[-1, 9007199254740992, -2, 9007199254740993]"),
    (r#"{"type": "integer", "allowedValues": [1, 20]}"#, "[1, 2e1, 2]"),
    (r#"{"type": "integer-text"}"#, r#"["0042", "-7", "+7", "7.0", ""]"#),
    (r#"{"type": "integer-hex"}"#, r#"["0x1A", "0X0", "00ffffffffffffffff", "10000000000000000", "0x", "+1", "g"]"#),
    (r#"{"type": "integer-hex", "signedBits": 8}"#, r#"["7f", "0x0FF", "100"]"#),
    (r#"{"type": "decimal", "minimum": 0.1, "maximum": 0.3}"#, "[0.1, 0.30, 2e-1, 0.30000000000000000001, 0.09]"),
    (r#"{"type": "decimal-text"}"#, r#"["1.5", "-.5", "5.", "1E-3", ".", "1e", "1,5"]"#),
    (r#"{"type": "timestamp-integer"}"#, "[1700000000000, 0, 946684799, 4133980800, 253402300799999, 946684800, 4133980799, 253402300800000]"),
    (r#"{"type": "timestamp-integer", "unit": "ns"}"#, "[1700000000000000000, -1, 1700000000000, 1700000000000000]"),
    (r#"{"type": "timestamp-integer", "unit": "s", "maximum": "2024-01-01T00:00:00.5Z"}"#, "[1704067200, -62135596800, 1704067201, -62135596801]"),
    (r#"{"type": "timestamp-integer", "minimum": 1000000000}"#, "[1700000000, 1000000000, 999999999]"),
    (r#"{"type": "timestamp-text"}"#, r#"["1700000000000", "-5", "1.7e12"]"#),
    (r#"{"type": "timestamp-rfc3339"}"#, r#"["2024-02-29T23:59:59.5-08:00", "2016-12-31t23:59:60z", "2023-02-29T00:00:00Z", "2023-01-01 00:00:00Z", "2023-01-01T12:00:60Z"]"#),
];

pub fn case() -> impl Strategy<Value = Case> {
    let leaf = select(LEAVES).prop_map(|(item, values)| Case {
        item: item.parse().unwrap(),
        values: select(serde_json::from_str::<Vec<Value>>(values).unwrap()).boxed(),
    });
    loosened(leaf).prop_recursive(3, 12, 3, |inner| {
        let children = || prop::collection::vec(inner.clone(), 1..4);
        loosened(prop_oneof![
            (children(), any::<(u8, bool)>())
                .prop_map(|(children, (optional, is_open))| object(&children, optional, is_open)),
            (children(), 0..4_usize).prop_map(|(children, mandatory)| tuple(&children, mandatory)),
            children().prop_map(|children| choice(&children)),
            inner.clone().prop_map(map),
            (inner.clone(), 0..2_u32, 2..4_u32).prop_map(|(element, least, most)| list(element, least, most)),
        ])
    })
}

/// Makes some items nullable, and some values null or of another kind.
fn loosened(cases: impl Strategy<Value = Case>) -> impl Strategy<Value = Case> {
    (cases, any::<bool>()).prop_map(|(mut case, nullable)| {
        case.item["nullable"] = nullable.into();
        let others =
            select(vec![json!(null), json!(null), json!(true), json!(1), json!(0.5), json!("x"), json!([]), json!({})]);
        Case { values: prop_oneof![12 => case.values, 1 => others].boxed(), ..case }
    })
}

fn object(children: &[Case], optional: u8, is_open: bool) -> Case {
    let items = children.iter().enumerate().map(|(index, child)| {
        let mut item = child.item.clone();
        (item["key"], item["mandatory"]) = (format!("k{index}").into(), (optional >> index & 1 == 0).into());
        item
    });
    let members = children.iter().map(|child| prop::option::weighted(0.9, child.values.clone()).boxed());
    let members: Vec<_> = members.chain([prop::option::weighted(0.1, Just(json!(1))).boxed()]).collect();
    let values = members.prop_map(|members| {
        members.into_iter().enumerate().filter_map(|(index, value)| Some((format!("k{index}"), value?))).rev().collect()
    });
    Case {
        item: json!({"type": "object", "allowUnknownKeys": is_open, "items": items.collect::<Value>()}),
        values: values.boxed(),
    }
}

fn tuple(children: &[Case], mandatory: usize) -> Case {
    let items = children.iter().enumerate().map(|(index, child)| {
        let mut item = child.item.clone();
        item["mandatory"] = (index < mandatory).into();
        item
    });
    let elements: Vec<_> = children.iter().map(|child| child.values.clone()).collect();
    let length = prop_oneof![3 => Just(children.len()), 1 => 0..=children.len() + 1];
    let values = (elements, length).prop_map(|(mut elements, length)| {
        elements.resize(length, json!(1));
        elements.into()
    });
    Case { item: json!({"type": "tuple", "items": items.collect::<Value>()}), values: values.boxed() }
}

fn choice(children: &[Case]) -> Case {
    let values = proptest::strategy::Union::new(children.iter().map(|child| child.values.clone()));
    Case {
        item: json!({"type": "choice", "items": children.iter().map(|it| it.item.clone()).collect::<Value>()}),
        values: values.boxed(),
    }
}

fn map(value: Case) -> Case {
    let entries = prop::collection::btree_map("[a-h]{2}|[a-c]|é\"", value.values, 0..4);
    let item = json!({"type": "map", "pattern": "^[a-z]", "maxLength": 2, "item": value.item});
    Case { item, values: entries.prop_map(Value::from_iter).boxed() }
}

impl Case {
    pub fn schema(&self) -> Schema {
        let (mut schema, mut columns) = (crate::with_root(&self.item.to_string()), 0..);
        schema.root.for_each_mut(&mut |item| {
            item.name.extend(item.r#type.is_stored().then(|| format!("c{}", columns.next().unwrap())));
        });
        schema
    }
}

fn list(element: Case, least: u32, most: u32) -> Case {
    let item = json!({"type": "list", "minLength": least, "maxLength": most, "item": element.item});
    Case { item, values: prop::collection::vec(element.values, 0..4).prop_map(Value::from).boxed() }
}
