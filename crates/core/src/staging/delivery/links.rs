//! Parent exists and child exists. A row that is skipped provides for no other, so what is accepted holds together.
//!
//! That spreads in waves, and a row counts under each rule that it breaks in the wave that reaches it, so no order matters.

use super::keys::{NO_ROW, grouped};
use super::ledger::{Ledger, Standing};
use super::plan::{Link, Plan};

/// A link, with each key known by the first row of the provider that has it.
struct Tie {
    /// The key of each of the provider's rows.
    firsts: Vec<u32>,
    /// For each key, how many rows still provide it.
    providers: Vec<u32>,
    /// The rows that need each key, and where those of each end.
    needy: (Vec<u32>, Vec<u32>),
}

pub(super) fn follow(links: &[Link], plans: &[Plan], ledgers: &mut [Ledger]) {
    let mut ties: Vec<Tie> = links.iter().map(|link| tie(link, plans, ledgers)).collect();
    let skipped_in = |entity: usize| {
        (0..)
            .zip(&ledgers[entity].standings)
            .filter(|(_, it)| **it == Standing::Skipped)
            .map(move |(row, _)| (entity, row))
    };
    let providers = (0..plans.len()).filter(|&entity| links.iter().any(|link| link.provider == entity));
    let mut skipped: Vec<(usize, u32)> = providers.flat_map(skipped_in).collect();
    while !skipped.is_empty() {
        let mut orphans = Vec::new();
        for (entity, row) in std::mem::take(&mut skipped) {
            for (link, tie) in links.iter().zip(&mut ties).filter(|(link, _)| link.provider == entity) {
                let is_left = |orphan: &&u32| ledgers[link.entity].standings[**orphan as usize] != Standing::Skipped;
                orphans.extend(tie.withdraw(row).iter().filter(is_left).map(|&orphan| (link, orphan, row)));
            }
        }
        for (link, orphan, row) in orphans {
            let (ledger, at) = (&mut ledgers[link.entity], orphan as usize);
            let before = ledger.standings[at];
            ledger.find(&plans[link.entity], orphan, link.need.test, row);
            skipped.extend(
                (before != Standing::Skipped && ledger.standings[at] == Standing::Skipped)
                    .then_some((link.entity, orphan)),
            );
        }
    }
}

/// Reports the rows whose key the provider does not have at all.
fn tie(link: &Link, plans: &[Plan], ledgers: &mut [Ledger]) -> Tie {
    let (provider, needy) = (&ledgers[link.provider], &ledgers[link.entity]);
    let index = provider.keys[link.provider_key].index();
    let (mut needed, mut unmatched) = (vec![NO_ROW; needy.standings.len()], Vec::new());
    for (row, first) in index.find_each(&needy.keys[link.need.key]) {
        first.map_or_else(|| unmatched.push(row), |first| needed[row as usize] = first);
    }
    let (mut providers, firsts) = (vec![0; index.firsts.len()], index.firsts);
    firsts.iter().filter(|&&first| first != NO_ROW).for_each(|&first| providers[first as usize] += 1);
    for row in unmatched {
        ledgers[link.entity].find(&plans[link.entity], row, link.need.test, NO_ROW);
    }
    Tie { firsts, providers, needy: grouped(&needed) }
}

impl Tie {
    /// The rows that are left with nothing once the provider's `row` is gone.
    fn withdraw(&mut self, row: u32) -> &[u32] {
        let (key, (rows, ends)) = (self.firsts[row as usize] as usize, &self.needy);
        let Some((providers, &end)) = self.providers.get_mut(key).zip(ends.get(key)) else { return &[] };
        *providers -= 1;
        let start = if *providers > 0 { end } else { key.checked_sub(1).map_or(0, |before| ends[before]) };
        &rows[start as usize..end as usize]
    }
}
