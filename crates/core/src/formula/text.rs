//! SQL's functions on text. Positions count characters, from 1.

use std::borrow::Cow;
use std::ops::Range;

use super::misfit;
use crate::sql::Function;
use crate::table::Misfit;
use crate::tabular::ROW_LIMIT;

pub(super) fn ensure_room(length: usize) -> Result<(), Misfit> {
    if length <= ROW_LIMIT {
        Ok(())
    } else {
        Err(misfit(format!("the result is over the limit of {} MiB", ROW_LIMIT >> 20)))
    }
}

/// As in SQLite and `DuckDB`, a negative start counts from the end, and a negative length goes backwards.
pub(super) fn substring(text: Cow<'_, str>, start: i64, length: Option<i64>) -> Cow<'_, str> {
    let start = if start < 0 { i64::try_from(text.chars().count()).unwrap_or(0) + start } else { start - 1 };
    let offset =
        |position: i64| text.char_indices().nth(position.try_into().unwrap_or(0)).map_or(text.len(), |(at, _)| at);
    let (start, end) = (offset(start), length.map_or(text.len(), |length| offset(start + length)));
    part(text, start.min(end)..start.max(end))
}

pub(super) fn trim<'a>(text: Cow<'a, str>, function: Function, characters: &str) -> Cow<'a, str> {
    let is_cut = |character| characters.contains(character);
    let end = if function == Function::Ltrim { text.len() } else { text.trim_end_matches(is_cut).len() };
    let start = if function == Function::Rtrim { 0 } else { end - text[..end].trim_start_matches(is_cut).len() };
    part(text, start..end)
}

pub(super) fn replace<'a>(text: Cow<'a, str>, old: &str, new: &str) -> Result<Cow<'a, str>, Misfit> {
    let count = if old.is_empty() { 0 } else { text.matches(old).count() };
    ensure_room(count.saturating_mul(new.len()).saturating_add(text.len() - count * old.len()))?;
    Ok(if count == 0 { text } else { text.replace(old, new).into() })
}

/// Case counts. Only the latest `%` is ever tried again, so no pattern takes exponential time.
pub(super) fn is_like(text: &str, pattern: &str) -> bool {
    let (mut text, mut pattern, mut retry) = (text.chars(), pattern.chars(), None);
    loop {
        match pattern.next() {
            Some('%') => retry = Some((text.clone(), pattern.clone())),
            wanted => match (wanted, text.next()) {
                (None, None) => return true,
                (Some(wanted), Some(found)) if wanted == '_' || wanted == found => {}
                _ => {
                    let Some((later, rest)) = &mut retry else { return false };
                    if later.next().is_none() {
                        return false;
                    }
                    (text, pattern) = (later.clone(), rest.clone());
                }
            },
        }
    }
}

fn part(text: Cow<'_, str>, range: Range<usize>) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => text[range].into(),
        Cow::Owned(text) => text[range].to_owned().into(),
    }
}
