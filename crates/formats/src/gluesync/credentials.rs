//! Which of a configuration's unknown values are credentials. In doubt, a value is one.

use schemawright_core::tabular::folded;
use serde_json::{Map, Value, json};

const ANYWHERE: [&str; 7] = ["password", "passwd", "passphrase", "secret", "token", "credential", "username"];
const AT_THE_END: [&str; 9] = ["key", "keyid", "pass", "pwd", "user", "userid", "uid", "auth", "authorization"];

/// Moves the credentials within `entries` to `found`, as secure settings named after their place.
pub(super) fn take_from(entries: &mut Map<String, Value>, place: &str, is_named_so: bool, found: &mut Vec<Value>) {
    let is_pair = ["name", "key"].iter().any(|key| entries.get(*key).and_then(Value::as_str).is_some_and(is_name));
    entries.retain(|key, value| {
        let place = if place.is_empty() { key.clone() } else { format!("{place}.{key}") };
        !take(value, &place, is_named_so || is_name(key) || (is_pair && key == "value"), found)
    });
}

/// Returns whether `value` itself is one, for its holder to drop.
fn take(value: &mut Value, place: &str, is_named_so: bool, found: &mut Vec<Value>) -> bool {
    match value {
        Value::Object(entries) => take_from(entries, place, is_named_so, found),
        Value::Array(items) => {
            let mut index = 0..;
            items.retain_mut(|item| !take(item, &format!("{place}.{}", index.next().unwrap_or(0)), is_named_so, found));
        }
        Value::String(_) | Value::Number(_) => {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let is_in_address = text.split_once('@').is_some_and(|(before, _)| before.contains([':', '/']));
            if is_named_so || is_in_address || text.rsplit('=').skip(1).any(is_name) {
                found.push(json!({ "name": place, "value": text }));
                return true;
            }
        }
        Value::Bool(_) | Value::Null => {}
    }
    false
}

fn is_name(name: &str) -> bool {
    let name = folded(name);
    ANYWHERE.iter().any(|word| name.contains(word)) || AT_THE_END.iter().any(|word| name.ends_with(word))
}
