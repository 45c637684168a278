//! What has been seen at one place in the samples. It grows with their variety, not with their number.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::scalars::Scalars;
use crate::input::parser::{ExpectedKey, Parsed, Parser, Scratch};
use crate::payload::DEPTH_LIMIT;

/// The most keys of one object that become items. Beyond that they are data rather than structure.
pub(super) const KEY_LIMIT: usize = 10_000;
/// The longest array that may be taken for a tuple.
const TUPLE_LIMIT: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Evidence {
    pub has_null: bool,
    pub scalars: Option<Scalars>,
    pub objects: Option<Box<Objects>>,
    pub arrays: Option<Box<Arrays>>,
    pub is_too_deep: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Objects {
    pub count: u64,
    pub members: IndexMap<String, Member, FxBuildHasher>,
    pub has_more_keys: bool,
    /// One for each member.
    #[serde(skip)]
    spellings: Vec<ExpectedKey>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Member {
    pub evidence: Evidence,
    /// How many objects had the key.
    pub count: u64,
    pub is_repeated: bool,
    last_seen_in: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Arrays {
    pub shortest: usize,
    pub longest: usize,
    /// The first elements, by position.
    pub positions: Vec<Evidence>,
    rest: Evidence,
}

impl Evidence {
    /// The kinds of JSON value seen, null aside.
    pub fn kinds(&self) -> Vec<&'static str> {
        let containers = [self.objects.as_ref().map(|_| "objects"), self.arrays.as_ref().map(|_| "arrays")];
        self.scalars.iter().flat_map(Scalars::kinds).chain(containers.into_iter().flatten()).collect()
    }

    pub fn observe(&mut self, json: &mut Parser<'_>, scratch: &mut Scratch, depth: usize) -> Parsed<()> {
        match json.peek() {
            b'{' | b'[' if depth == DEPTH_LIMIT => {
                self.is_too_deep = true;
                json.skip()
            }
            b'{' => self.objects.get_or_insert_default().observe(json, scratch, depth + 1),
            b'[' => self.arrays.get_or_insert_default().observe(json, scratch, depth + 1),
            b'n' => {
                self.has_null = true;
                json.null()
            }
            first => {
                let scalars = self.scalars.get_or_insert_default();
                json.token(
                    first,
                    scalars.inspects_text().then_some(scratch),
                    #[inline(always)]
                    |token| scalars.observe(token),
                )
            }
        }
    }

    /// Whether no key was passed over, here or within.
    pub fn is_complete(&self) -> bool {
        let of_objects =
            |it: &Objects| !it.has_more_keys && it.members.values().all(|member| member.evidence.is_complete());
        let of_arrays = |it: &Arrays| it.positions.iter().chain([&it.rest]).all(Self::is_complete);
        self.objects.as_deref().is_none_or(of_objects) && self.arrays.as_deref().is_none_or(of_arrays)
    }

    pub fn merge(&mut self, other: Self) {
        self.has_null |= other.has_null;
        self.is_too_deep |= other.is_too_deep;
        if let Some(scalars) = other.scalars {
            self.scalars.get_or_insert_default().merge(scalars);
        }
        if let Some(objects) = other.objects {
            self.objects.get_or_insert_default().merge(*objects);
        }
        if let Some(arrays) = other.arrays {
            self.arrays.get_or_insert_default().merge(*arrays);
        }
    }
}

impl Objects {
    fn observe(&mut self, json: &mut Parser<'_>, scratch: &mut Scratch, depth: usize) -> Parsed<()> {
        self.count += 1;
        let (mut has_more, mut likely) = (json.open(b'}'), 0);
        while has_more {
            let visit = self.count;
            let is_as_likely = self.spellings.get(likely).is_some_and(|it| json.accept_key(it));
            if let Some(position) = if is_as_likely { Some(likely) } else { self.position(json.key(scratch)?) } {
                let member = &mut self.members[position];
                likely = position + 1;
                let is_again = std::mem::replace(&mut member.last_seen_in, visit) == visit;
                member.is_repeated |= is_again;
                member.count += u64::from(!is_again);
                member.evidence.observe(json, scratch, depth)?;
            } else {
                json.skip()?;
            }
            has_more = json.has_more(b'}')?;
        }
        Ok(())
    }

    fn position(&mut self, key: &str) -> Option<usize> {
        self.members.get_index_of(key).or_else(|| {
            self.has_more_keys |= self.members.len() == KEY_LIMIT;
            (!self.has_more_keys).then(|| {
                self.spellings.push(ExpectedKey::new(key));
                self.members.insert_full(key.to_owned(), Member::default()).0
            })
        })
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        for (key, theirs) in other.members {
            if let Some(member) = self.position(&key).map(|position| &mut self.members[position]) {
                member.count += theirs.count;
                member.is_repeated |= theirs.is_repeated;
                member.evidence.merge(theirs.evidence);
            }
        }
        self.has_more_keys |= other.has_more_keys;
    }
}

impl Default for Arrays {
    fn default() -> Self {
        Self { shortest: usize::MAX, longest: 0, positions: Vec::new(), rest: Evidence::default() }
    }
}

impl Arrays {
    pub fn may_be_tuple(&self) -> bool {
        (2..=TUPLE_LIMIT).contains(&self.longest)
    }

    /// All elements, whatever their position.
    pub fn into_elements(self) -> Evidence {
        self.positions.into_iter().chain([self.rest]).fold(Evidence::default(), |mut all, evidence| {
            all.merge(evidence);
            all
        })
    }

    fn observe(&mut self, json: &mut Parser<'_>, scratch: &mut Scratch, depth: usize) -> Parsed<()> {
        let mut length = 0;
        let mut has_more = json.open(b']');
        while has_more {
            self.at(length).observe(json, scratch, depth)?;
            length += 1;
            has_more = json.has_more(b']')?;
        }
        (self.shortest, self.longest) = (self.shortest.min(length), self.longest.max(length));
        Ok(())
    }

    fn at(&mut self, position: usize) -> &mut Evidence {
        if position == self.positions.len() && position < TUPLE_LIMIT {
            self.positions.push(Evidence::default());
        }
        self.positions.get_mut(position).unwrap_or(&mut self.rest)
    }

    fn merge(&mut self, other: Self) {
        (self.shortest, self.longest) = (self.shortest.min(other.shortest), self.longest.max(other.longest));
        for (position, evidence) in other.positions.into_iter().enumerate() {
            self.at(position).merge(evidence);
        }
        self.rest.merge(other.rest);
    }
}
