//! Where the user has put the boxes.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Point;
use crate::model::Identity;

/// Far beyond any drawing, and near enough for sums of coordinates.
const FARTHEST: i64 = 5_000_000;

/// The top left corner of each box, by its key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Positions(Arc<BTreeMap<String, Corner>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
struct Corner {
    x: i64,
    y: i64,
}

/// That of a model's box. Its other boxes add `#` and a name.
pub(super) fn key(identity: &Identity) -> String {
    let parts =
        identity.parts().into_iter().filter(|(key, value)| *key != "kind" && !value.is_empty()).map(|(_, value)| value);
    [identity.kind().into()].into_iter().chain(parts).collect::<Vec<_>>().join("/")
}

impl Positions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<Point> {
        self.0
            .get(key)
            .map(|&Corner { x, y }| [x, y].map(|it| it.clamp(-FARTHEST, FARTHEST).try_into().unwrap_or_default()))
    }

    pub fn set(&mut self, key: &str, [x, y]: Point) {
        Arc::make_mut(&mut self.0).insert(key.to_owned(), Corner { x: x.into(), y: y.into() });
    }

    pub fn place(&mut self, model: &Identity, at: Point) {
        self.set(&key(model), at);
    }

    /// Takes on those that it lacks.
    pub fn add(&mut self, other: &Self) {
        for (key, &at) in other.0.iter() {
            Arc::make_mut(&mut self.0).entry(key.clone()).or_insert(at);
        }
    }

    pub fn follow(&mut self, before: &Identity, after: &Identity) {
        if before != after {
            let (old, new) = (key(before), key(after));
            let own = |key: &str| {
                key.strip_prefix(&old)
                    .filter(|rest| rest.is_empty() || rest.starts_with('#'))
                    .map(|rest| format!("{new}{rest}"))
            };
            let moved: Vec<_> = Arc::make_mut(&mut self.0).extract_if(.., |key, _| own(key).is_some()).collect();
            Arc::make_mut(&mut self.0).extend(moved.into_iter().filter_map(|(key, at)| Some((own(&key)?, at))));
        }
    }
}
