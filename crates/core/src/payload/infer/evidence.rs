//! What has been seen at one place in the samples. It grows with their variety, not with their number.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::scalars::Scalars;
use crate::input::parser::{Parsed, Parser, Scratch};
use crate::payload::DEPTH_LIMIT;

/// The most keys of one object that become items. Beyond that they are data rather than structure.
pub(super) const KEY_LIMIT: usize = 10_000;
/// The longest array that may be taken for a tuple.
const TUPLE_LIMIT: usize = 16;

#[derive(Default)]
pub(super) struct Evidence {
    pub has_null: bool,
    pub scalars: Option<Scalars>,
    pub objects: Option<Box<Objects>>,
    pub arrays: Option<Box<Arrays>>,
    pub is_too_deep: bool,
}

#[derive(Default)]
pub(super) struct Objects {
    pub count: u64,
    pub members: IndexMap<String, Member, FxBuildHasher>,
    pub has_more_keys: bool,
}

#[derive(Default)]
pub(super) struct Member {
    pub evidence: Evidence,
    /// How many objects had the key.
    pub count: u64,
    pub is_repeated: bool,
    last_seen_in: u64,
}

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
            first => json.token(first, Some(scratch), |token| self.scalars.get_or_insert_default().observe(token)),
        }
    }

    fn merge(&mut self, other: Self) {
        self.has_null |= other.has_null;
        self.is_too_deep |= other.is_too_deep;
        if let Some(scalars) = other.scalars {
            self.scalars.get_or_insert_default().merge(&scalars);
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
        let mut has_more = json.open(b'}');
        while has_more {
            let visit = self.count;
            if let Some(member) = self.member(json.key(scratch)?) {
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

    fn member(&mut self, key: &str) -> Option<&mut Member> {
        let index = self.members.get_index_of(key).or_else(|| {
            self.has_more_keys |= self.members.len() == KEY_LIMIT;
            (!self.has_more_keys).then(|| self.members.insert_full(key.to_owned(), Member::default()).0)
        });
        Some(&mut self.members[index?])
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        for (key, theirs) in other.members {
            if let Some(member) = self.member(&key) {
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
