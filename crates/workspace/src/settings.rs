//! Joins what two tabs have done to a project's settings, which have no draft to wait in.

use schemawright_core::project::Project;
use schemawright_core::text;
use serde_json::{Map, Value};

pub(crate) fn merged([base, mine, theirs]: [&Project; 3]) -> Option<Project> {
    let [base, mine, theirs] =
        [base, mine, theirs].map(|settings| serde_json::from_str(&text::write(settings)).unwrap_or_default());
    Some(text::read(&merge(&base, &mine, &theirs).to_string()).file?.into_project())
}

/// Null is what is not there. An entry of a list that both have changed is kept in both forms; of a single value, mine is.
fn merge(base: &Value, mine: &Value, theirs: &Value) -> Value {
    match (mine, theirs) {
        _ if mine == base => theirs.clone(),
        _ if theirs == base => mine.clone(),
        (Value::Object(own), Value::Object(other)) => {
            let entries =
                other.keys().chain(own.keys()).map(|key| (key.clone(), merge(&base[key], &mine[key], &theirs[key])));
            entries.filter(|(_, value)| !value.is_null()).collect::<Map<_, _>>().into()
        }
        (Value::Array(_), _) | (_, Value::Array(_)) => {
            let [base, mine, theirs] = [base, mine, theirs].map(|list| list.as_array().map_or_default(Vec::as_slice));
            let kept = theirs.iter().filter(|it| mine.contains(it) || !base.contains(it));
            kept.chain(mine.iter().filter(|it| !base.contains(it) && !theirs.contains(it))).cloned().collect()
        }
        (Value::Null, _) => theirs.clone(),
        _ => mine.clone(),
    }
}
