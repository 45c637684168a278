//! Secret values leave a text, however it is broken.

use proptest::prelude::*;
use schemawright_core::text::take_secrets;

use crate::check::problems;
use crate::seeded;

fn extension(settings: &str) -> String {
    format!(
        r#"{{"schemawright": 1, "kind": "extension", "name": "Host", "secureSettings": {settings}, "description": "open"}}"#
    )
}

fn take(text: &str) -> (String, Vec<String>) {
    let (clean, secrets) = take_secrets(text, || "0123456789ab".to_owned());
    (clean, secrets.into_iter().map(|secret| secret.value).collect())
}

#[test]
fn slips_give_up_their_value_too() {
    for settings in [
        r#"[{"name": "Key", "value": "hunter2"}]"#,
        "[{name: 'Key' value: 'hunter2'}]",
        r#"[{"name": "Key", "valeu": hunter2}]"#,
        r#"[{"name": "Key", "secret": "hunter2"}]"#,
        r#"{"Key": "hunter2"}"#,
        r#"/* prod */ [{"name": "Key", /* ] */ "value": "hunter2"}]"#,
        r#"[{"Name": "Key", "value" "hunter2"}]"#,
        r#"[{"name": "value", "value": ["hunter2"]}]"#,
        "[{\"name\": \"Key\", // the \"old\" one ]\n \"value\": \"hunter2\n}]",
    ] {
        let (clean, values) = take(&extension(settings));
        assert!(!clean.contains("hunter2") && clean.ends_with(r#""open"}"#), "{clean}");
        assert_eq!(values, ["hunter2"]);
    }
    assert_eq!(take(r#"{"secure_setting" [{"value": "hunter2"}]}"#).1, ["hunter2"]);
}

#[test]
fn a_table_of_that_name_keeps_its_place_in_the_diagram() {
    let project = r#"{"diagram": {"table/relational/secure_settings": { "x": 10, "y": -20 }}}"#;
    assert_eq!(take(project), (project.to_owned(), vec![]));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_value_becomes_an_id_in_a_sound_text(value in ".+") {
        let (clean, values) = take(&extension(&serde_json::json!([{"name": "Key", "value": value}]).to_string()));
        prop_assert_eq!(&clean, &extension(r#"[{"name":"Key","secret":"secret-00000123456789ab"}]"#));
        prop_assert_eq!((values, problems(&clean), take(&clean)), (vec![value], String::new(), (clean.clone(), vec![])));
    }

    #[test]
    fn taking_twice_takes_nothing_more(settings in r#"([\[\]{}:,"'\\\n é]|value|name|//){0,24}"#) {
        let (clean, _) = take(&extension(&settings));
        prop_assert_eq!(take(&clean).0, clean);
    }
}
