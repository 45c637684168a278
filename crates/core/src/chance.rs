//! Seeded choices that are the same in a browser and elsewhere, which `Rng::usize` and `Rng::choice` are not.

use fastrand::Rng;

pub(crate) fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64).try_into().unwrap_or(0)
}

pub(crate) fn pick<I: IntoIterator<IntoIter: ExactSizeIterator>>(rng: &mut Rng, choices: I) -> Option<I::Item> {
    let mut choices = choices.into_iter();
    let index = (choices.len() > 0).then(|| below(rng, choices.len()))?;
    choices.nth(index)
}
