//! The versions of a project. Each is a list of digests, so that a model's text is stored once however many have it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_core::wording::listed;
use serde::{Deserialize, Serialize};
use siphasher::sip128::SipHasher13;

use crate::{ModelId, Workspace};

/// Past this many unnamed versions, they are thinned to [`THINNED_TO`].
pub const MOST: usize = 120;
pub const THINNED_TO: usize = 100;
/// These many of the latest are never thinned.
const RECENT: usize = 50;
const SETTINGS: &str = "Changed the project's settings";
/// Settings have no Save, so what is typed within this many milliseconds is one version.
const TYPING: f64 = 10_000.0;

/// A version as the list shows it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub id: String,
    /// In milliseconds since 1970.
    pub time: f64,
    pub name: String,
    pub summary: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// A project file without models.
    pub settings: String,
    pub models: Vec<Listed>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub label: String,
    pub digest: String,
}

/// What was saved at one time. Drafts and the diagram's positions are no part of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    pub settings: Project,
    pub models: Vec<(ModelId, Arc<str>)>,
}

impl Workspace {
    pub fn snapshot(&self) -> Snapshot {
        let mut settings = Project::new(self.name(), self.folders(), Vec::new());
        settings.add_settings(&self.rules());
        let models = self
            .entries()
            .into_iter()
            .filter_map(|entry| Some((entry.id.clone(), self.saved(&entry.id)?.text().clone())));
        Snapshot { settings, models: models.collect() }
    }

    /// With the text of each model in it.
    pub fn manifest(&self) -> (Manifest, Vec<Arc<str>>) {
        let Snapshot { settings, models } = self.snapshot();
        let listed = |(id, text): &(ModelId, Arc<str>)| Listed {
            id: id.0.clone(),
            label: self.saved(id).map_or_default(|it| it.identity.label()),
            digest: format!("{:032x}", SipHasher13::new().hash(text.as_bytes()).as_u128()),
        };
        let manifest = Manifest { settings: text::write(&settings), models: models.iter().map(listed).collect() };
        (manifest, models.into_iter().map(|(_, text)| text).collect())
    }
}

impl Snapshot {
    /// As a project file.
    pub fn text(&self) -> String {
        text::join(self.models.iter().map(|(_, text)| &**text), &self.settings)
    }
}

impl Manifest {
    pub fn digests(&self) -> HashSet<&str> {
        self.models.iter().map(|it| it.digest.as_str()).collect()
    }

    /// None if a text is missing.
    pub fn snapshot(&self, texts: &HashMap<String, String>) -> Option<Snapshot> {
        let models =
            self.models.iter().map(|it| Some((ModelId(it.id.clone()), texts.get(&it.digest)?.as_str().into())));
        Some(Snapshot {
            settings: text::read(&self.settings).file?.into_project(),
            models: models.collect::<Option<_>>()?,
        })
    }

    /// A few words on what has happened since `earlier`.
    pub fn summary(&self, earlier: &Self) -> String {
        let [(saved, added), (_, deleted)] = [[self, earlier], [earlier, self]].map(|[own, other]| {
            let (digests, ids): (_, HashSet<_>) = (other.digests(), other.models.iter().map(|it| &it.id).collect());
            own.models
                .iter()
                .filter(|it| !digests.contains(&*it.digest))
                .partition::<Vec<_>, _>(|it| ids.contains(&it.id))
        });
        let phrase = |(verb, models): (&str, Vec<&Listed>)| match models.len() {
            0 => None,
            1..=3 => Some(format!("{verb} {}", listed(&models.iter().map(|it| &it.label).collect::<Vec<_>>(), "and"))),
            count => Some(format!("{verb} {count} models")),
        };
        let phrases: Vec<_> =
            [("Added", added), ("Saved", saved), ("Deleted", deleted)].into_iter().filter_map(phrase).collect();
        if phrases.is_empty() { SETTINGS.to_owned() } else { phrases.join(" · ") }
    }
}

impl Head {
    pub fn is_continued_by(&self, next: &Self) -> bool {
        self.name.is_empty() && self.summary == SETTINGS && next.summary == SETTINGS && next.time - self.time < TYPING
    }
}

/// The ids of the versions to let go, of `heads` from the oldest: one by one, that whose neighbours are closest for its age.
/// The first, the recent and the named ones stay.
pub fn thinned(heads: &[Head]) -> BTreeSet<&str> {
    let (mut kept, mut gone): (Vec<&Head>, _) =
        (heads.iter().filter(|it| it.name.is_empty()).collect(), BTreeSet::new());
    let now = heads.last().map_or(0.0, |it| it.time);
    while kept.len() > if gone.is_empty() { MOST } else { THINNED_TO } {
        let gap = |index: usize| (kept[index + 1].time - kept[index - 1].time) / (now - kept[index].time + 1.0);
        let closest = (1..kept.len() - RECENT).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(1);
        gone.insert(kept.remove(closest).id.as_str());
    }
    gone
}
