//! What an import could not take as it was written.

use indexmap::{IndexMap, IndexSet};
use schemawright_core::wording::listed;
use serde::{Deserialize, Serialize};

/// Something that the models do not say as the source did, and every place at which that is so.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub outcome: Outcome,
    pub what: String,
    pub places: Vec<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Approximated,
    Skipped,
    /// A part that should have been understood.
    Unreadable,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Place {
    Line(u64),
    /// A field, or the path of an item.
    Named(String),
}

/// In the order in which they were first made.
#[derive(Default)]
pub(crate) struct Remarks(IndexMap<(Outcome, String), IndexSet<Place>>);

impl Remarks {
    pub fn add(&mut self, outcome: Outcome, what: impl Into<String>, place: Place) {
        self.0.entry((outcome, what.into())).or_default().insert(place);
    }

    pub fn skip(&mut self, what: impl Into<String>, place: &str) {
        self.add(Outcome::Skipped, what, Place::Named(place.to_owned()));
    }

    pub fn approximate(&mut self, what: impl Into<String>, place: &str) {
        self.add(Outcome::Approximated, what, Place::Named(place.to_owned()));
    }

    pub fn finish(self) -> Vec<Remark> {
        self.0
            .into_iter()
            .map(|((outcome, what), places)| Remark { outcome, what, places: Vec::from_iter(places) })
            .collect()
    }
}

impl std::fmt::Display for Remark {
    /// With `(line 3)`, `(lines 3, 9, 12 and 40 more)` or `(/data and /time)`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const SHOWN: usize = 6;
        let lead = match self.places[..] {
            [Place::Line(_)] => "line ",
            [Place::Line(_), ..] => "lines ",
            _ => "",
        };
        let spelt = |place: &Place| match place {
            Place::Line(line) => line.to_string(),
            Place::Named(name) => name.clone(),
        };
        let more = (self.places.len() > SHOWN).then(|| format!("{} more", self.places.len() - SHOWN));
        let places: Vec<String> = self.places.iter().take(SHOWN).map(spelt).chain(more).collect();
        write!(f, "{} ({lead}{})", self.what, listed(&places, "and"))
    }
}
