//! One key of every row, in sixteen bytes each, and which rows have the same.

use std::borrow::Cow;
use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::row::Checked;
use crate::files::raw;
use crate::table::FieldType;
use crate::value::Time;

/// No text has these bytes.
const BETWEEN: u8 = 0xFF;
const NULL: u8 = 0xFE;
/// What sets the parts of a key apart for a reader.
const SHOWN_BETWEEN: &str = " · ";

/// 2⁶⁴ divided by the golden ratio.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

pub(super) const NO_ROW: u32 = u32::MAX;

#[derive(PartialEq)]
pub struct KeyPlan {
    pub fields: Vec<(usize, FieldType)>,
    /// They do as in SQL's PARTITION BY, and do not as in its keys.
    pub nulls_match: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Keys {
    #[serde(with = "raw")]
    codes: Vec<Code>,
    /// The keys that are too long for a code, end to end.
    #[serde(with = "raw")]
    long: Vec<u8>,
}

/// A key of up to 15 bytes and its length, so that comparing two needs no other memory. A longer one has its place in the
/// first half, and its hash in the second.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Code([u64; 2]);

/// One table for all keys would miss the processor's cache at every row, so the top bits of a hash choose one of many.
const SHARD_BITS: u32 = 10;

/// Rows, each after the low bits of its key's hash.
type Shard = HashTable<[u32; 2]>;

/// The first row of each key.
pub(super) struct Index<'k> {
    keys: &'k Keys,
    shards: Vec<Shard>,
    /// For each row, the first that has its key, or [`NO_ROW`].
    pub firsts: Vec<u32>,
}

/// The spelling of a plain value that all equal values have.
#[inline(always)]
pub(super) fn comparable(field_type: FieldType, plain: &str) -> Cow<'_, str> {
    if field_type.has_fractions() && plain.contains('.') {
        plain.trim_end_matches('0').trim_end_matches('.').into()
    } else if field_type.is_date_and_time() {
        Time::parse_iso(plain.as_bytes()).map_or(plain.into(), |time| time.in_sql(false).into())
    } else {
        plain.into()
    }
}

/// The derived one compares arrays by a call of `memcmp`, which WebAssembly runs a byte at a time.
impl PartialEq for Code {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0[0] == other.0[0] && self.0[1] == other.0[1]
    }
}

impl Code {
    /// The row takes no part.
    const ABSENT: Self = Self([0, 0x7F << 56]);
    const LONG: u64 = 1 << 63;

    /// Two reads that may overlap cover the bytes, since a copy of a few is a slow call in WebAssembly.
    #[inline(always)]
    fn short(key: &[u8]) -> Option<Self> {
        let length = key.len();
        let halves = match (
            key.first_chunk::<8>().zip(key.last_chunk::<8>()),
            key.first_chunk::<4>().zip(key.last_chunk::<4>()),
        ) {
            _ if length > 15 => return None,
            (Some((&first, &last)), _) => {
                [u64::from_le_bytes(first), u64::from_le_bytes(last) >> 8 >> (8 * (15 - length))]
            }
            (_, Some((&first, &last))) => {
                [u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4)), 0]
            }
            _ => [key.iter().rev().fold(0, |half, &byte| half << 8 | u64::from(byte)), 0],
        };
        Some(Self([halves[0], halves[1] | (length as u64) << 56]))
    }

    fn is_long(self) -> bool {
        self.0[1] & Self::LONG != 0
    }

    /// Its shard, and its hash there.
    #[inline(always)]
    fn hash(self) -> (usize, u32) {
        let mixed = (if self.is_long() { 0 } else { self.0[0] }).wrapping_mul(MIXER) ^ self.0[1];
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(MIXER);
        ((mixed >> (64 - SHARD_BITS)) as usize, u32::try_from(mixed >> 22 & u64::from(u32::MAX)).unwrap_or(0))
    }

    /// By length first, which puts numbers in their order, and then by the first byte that differs.
    #[inline(always)]
    fn is_before(self, other: Self) -> bool {
        let half = usize::from(self.0[0] == other.0[0]);
        let shift = (self.0[half] ^ other.0[half]).trailing_zeros() / 8 % 8 * 8;
        (self.0[1] >> 56, self.0[half] >> shift & 0xFF) < (other.0[1] >> 56, other.0[half] >> shift & 0xFF)
    }
}

impl Keys {
    pub fn size(&self) -> usize {
        self.long.len()
    }

    #[inline(always)]
    pub fn push(&mut self, key: &KeyPlan, row: &Checked<'_>) {
        let single = match key.fields[..] {
            [(field, of)] => row.values[field].as_ref().and_then(|value| Code::short(comparable(of, value).as_bytes())),
            _ => None,
        };
        let code = single.unwrap_or_else(|| self.join(key, row));
        self.codes.push(code);
    }

    pub fn make_room(&mut self, rows: usize) {
        super::ledger::make_room(&mut self.codes, rows);
    }

    pub fn append(&mut self, later: Self) {
        let shift = (self.long.len() as u64) << 32;
        let moved = |code: Code| if code.is_long() { Code([code.0[0].wrapping_add(shift), code.0[1]]) } else { code };
        self.codes.extend(later.codes.into_iter().map(moved));
        self.long.extend(later.long);
    }

    fn join(&mut self, key: &KeyPlan, row: &Checked<'_>) -> Code {
        let (start, mut is_absent) = (self.long.len(), !row.is_whole);
        for (part, &(field, of)) in key.fields.iter().enumerate() {
            if part > 0 {
                self.long.push(BETWEEN);
            }
            if let Some(value) = &row.values[field] {
                self.long.extend_from_slice(comparable(of, value).as_bytes());
            } else {
                is_absent |= !key.nulls_match || row.unreadable.contains(&field);
                self.long.push(NULL);
            }
        }
        let joined = &self.long[start..];
        let Some(code) = is_absent.then_some(Code::ABSENT).or_else(|| Code::short(joined)) else {
            return Code([(start as u64) << 32 | joined.len() as u64, FxBuildHasher.hash_one(joined) | Code::LONG]);
        };
        self.long.truncate(start);
        code
    }

    fn bytes(&self, code: Code) -> Cow<'_, [u8]> {
        let [start, length, short] = [code.0[0] >> 32, code.0[0] & u64::from(u32::MAX), code.0[1] >> 56]
            .map(|it| usize::try_from(it).unwrap_or(0));
        if code.is_long() {
            self.long[start..][..length].into()
        } else {
            code.0.iter().flat_map(|it| it.to_le_bytes()).take(short).collect()
        }
    }

    /// Whether `code` is the key that `other` has as `theirs`.
    #[inline(always)]
    fn is_same(&self, code: Code, other: &Self, theirs: Code) -> bool {
        code.0[1] == theirs.0[1]
            && if code.is_long() { self.bytes(code) == other.bytes(theirs) } else { code.0[0] == theirs.0[0] }
    }

    fn present(&self) -> impl Iterator<Item = (u32, Code)> {
        (0..).zip(self.codes.iter().copied()).filter(|&(_, code)| code != Code::ABSENT)
    }

    /// Those that take part.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.present().map(|(row, _)| row)
    }

    pub fn shown(&self, row: u32) -> String {
        let part = |part: &[u8]| str::from_utf8(part).unwrap_or("NULL").to_owned();
        self.bytes(self.codes[row as usize])
            .split(|&byte| byte == BETWEEN)
            .map(part)
            .collect::<Vec<_>>()
            .join(SHOWN_BETWEEN)
    }

    pub fn rows_shown_as(&self, shown: &str) -> Vec<u32> {
        let starts_alike = |code| {
            shown.as_bytes().starts_with(self.bytes(code).split(|&byte| byte >= NULL).next().unwrap_or_default())
        };
        let rows = self.present().filter(|&(row, code)| starts_alike(code) && self.shown(row) == shown);
        rows.map(|(row, _)| row).collect()
    }

    /// For each row, the first that has its key, or [`NO_ROW`].
    pub fn firsts(&self) -> Vec<u32> {
        self.runs().unwrap_or_else(|| self.hashed(drop))
    }

    /// The same without hashing, if the keys are in order.
    fn runs(&self) -> Option<Vec<u32>> {
        let (mut firsts, mut run) = (Vec::with_capacity(self.codes.len()), (NO_ROW, Code::ABSENT));
        for (row, &code) in (0..).zip(&self.codes) {
            if code != run.1 && code != Code::ABSENT {
                (!code.is_long() && (run.0 == NO_ROW || run.1.is_before(code))).then_some(())?;
                run = (row, code);
            }
            firsts.push(if code == Code::ABSENT { NO_ROW } else { run.0 });
        }
        Some(firsts)
    }

    pub fn index(&self) -> Index<'_> {
        let mut shards = Vec::new();
        Index { keys: self, firsts: self.hashed(|shard| shards.push(shard)), shards }
    }

    fn hashed(&self, mut keep: impl FnMut(Shard)) -> Vec<u32> {
        let room = (self.codes.len() >> SHARD_BITS) * 9 / 8;
        let mut dealt: Vec<Vec<[u32; 2]>> = (0..1 << SHARD_BITS).map(|_| Vec::with_capacity(room)).collect();
        let mut firsts = vec![NO_ROW; self.codes.len()];
        for (row, code) in self.present() {
            let (shard, hash) = code.hash();
            dealt[shard].push([hash, row]);
            firsts[row as usize] = row;
        }
        let code_of = |row: u32| self.codes[row as usize];
        for entries in dealt {
            let mut shard = Shard::with_capacity(entries.len().min(2 * room));
            for [hash, row] in entries {
                let is_same =
                    |&[theirs, other]: &[u32; 2]| theirs == hash && self.is_same(code_of(row), self, code_of(other));
                let [_, first] =
                    *shard.entry(spread(hash), is_same, |&[hash, _]| spread(hash)).or_insert([hash, row]).get();
                if first != row {
                    firsts[row as usize] = first;
                }
            }
            keep(shard);
        }
        firsts
    }
}

/// A table looks at both ends of a hash.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index<'_> {
    /// Each row of `other` that takes part, with the first row here that has its key.
    pub fn find_each(&self, other: &Keys) -> impl Iterator<Item = (u32, Option<u32>)> {
        let find = |code: Code| {
            let (shard, hash) = code.hash();
            self.shards[shard]
                .find(spread(hash), |&[_, row]| other.is_same(code, self.keys, self.keys.codes[row as usize]))
        };
        other.present().map(move |(row, code)| (row, find(code).map(|&[_, first]| first)))
    }
}

/// A counting sort of the rows by the first row of their key, with where the rows of each possible first end.
pub(super) fn grouped(firsts: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let members =
        || (0..).zip(firsts).filter(|&(_, &first)| first != NO_ROW).map(|(row, &first)| (row, first as usize));
    let (mut ends, mut total) = (vec![0_u32; members().map(|(_, first)| first + 1).max().unwrap_or(0)], 0);
    members().for_each(|(_, first)| ends[first] += 1);
    for count in &mut ends {
        total += std::mem::replace(count, total);
    }
    let mut rows = vec![0; total as usize];
    for (row, first) in members() {
        rows[ends[first] as usize] = row;
        ends[first] += 1;
    }
    (rows, ends)
}
