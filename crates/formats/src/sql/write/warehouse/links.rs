//! Parent exists and child exists. A row that is skipped provides for no other, which spreads in the validator's waves.

use schemawright_core::report::Rule;
use schemawright_core::staging::delivery::plan::Link;

use super::{Sql, Warehouse};

/// The most waves that a script follows. A longer chain refuses the delivery.
const WAVES: usize = 8;

impl Warehouse<'_> {
    pub(super) fn follow_links(&self, sql: &mut Sql) {
        if self.links.is_empty() {
            return;
        }
        sql.heading("Parents and children that are not there.");
        self.report(self.links.iter().map(|link| self.orphans(link, None, &self.lacks(link, "TRUE"))), sql);
        sql.heading("Those that are skipped, wave by wave.");
        let mut wave: Vec<&Link> = self.links.iter().collect();
        for _ in 0..WAVES {
            self.report(wave.iter().map(|link| self.orphans(link, None, &self.is_newly_left(link))), sql);
            wave = self.links.iter().filter(|link| wave.iter().any(|earlier| follows(link, earlier))).collect();
        }
        self.report(
            wave.iter().map(|link| self.orphans(link, Some((Rule::Limit, Some(0))), &self.is_newly_left(link))),
            sql,
        );
    }

    /// Violations of the link's rule, unless another is given with its threshold.
    fn orphans(&self, link: &Link, other: Option<(Rule, Option<u32>)>, condition: &str) -> String {
        let entity = &self.entities[link.entity];
        let test = &entity.plan.tests[link.need.test];
        self.violation(
            entity,
            test,
            other.unwrap_or((test.rule, test.threshold)),
            &self.keyed_rows(entity, link.need.key),
            condition,
        )
    }

    fn is_newly_left(&self, link: &Link) -> String {
        let entity = &self.entities[link.entity];
        format!(
            "{} AND NOT {}\n  AND {}",
            self.passes(entity, "r"),
            self.has_violation(entity, "r", &Self::is_of(entity, link.need.test)),
            self.lacks(link, &self.passes(&self.entities[link.provider], "p"))
        )
    }

    /// Whether the provider has no row `p` for the key of `r` that meets `condition`.
    fn lacks(&self, link: &Link, condition: &str) -> String {
        let (needy, provider) = (&self.entities[link.entity], &self.entities[link.provider]);
        let pairs = Self::key(provider, link.provider_key).into_iter().zip(Self::key(needy, link.need.key));
        let same: Vec<String> = pairs.map(|(theirs, own)| format!("p.{theirs} = r.{own}")).collect();
        format!(
            "NOT EXISTS (SELECT 1 FROM (SELECT * FROM ({}) p WHERE {condition}) p WHERE {})",
            self.rows(provider),
            same.join(" AND ")
        )
    }
}

/// Whether the rows that `earlier` skips can leave others without what `link` needs. The way back to where they came from cannot.
fn follows(link: &Link, earlier: &Link) -> bool {
    let is_way_back =
        (link.entity, link.need.key, link.provider_key) == (earlier.provider, earlier.provider_key, earlier.need.key);
    link.provider == earlier.entity && !is_way_back
}
