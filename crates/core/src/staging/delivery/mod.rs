//! Runs a staging model on the files of a delivery.
//!
//! One pass checks each row, and keeps its keys and its period in a ledger. The rules between rows are then worked out from
//! the ledgers. Rows are never kept: whatever shows or writes them reads the files again.

mod checker;
mod keys;
mod ledger;
mod links;
mod loading;
mod matching;
mod overview;
mod page;
mod periods;
pub mod plan;
mod profile;
mod review;
mod row;
mod source;
mod timeline;
mod verdict;

use self::ledger::Ledger;
use self::loading::Loading;
pub(crate) use self::loading::RowsTask;
use self::matching::Matched;
pub(super) use self::matching::column_names;
pub use self::overview::Overview;
pub use self::page::{Page, Paging};
pub use self::periods::{Period, Periods};
use self::plan::{Link, Plan};
pub use self::profile::Profile;
pub use self::review::{Fate, Reviewed};
pub(super) use self::source::Opened;
pub use self::source::{Source, Stop, Target};
pub use self::verdict::{FileReport, RuleCount, Status, Verdict};
use super::Staging;
use crate::files::{Files, Flow};
use crate::tabular::Conventions;

/// Files that have been validated.
pub struct Delivery {
    pub verdict: Verdict,
    pub model: Staging,
    /// One for each entity, as are the ledgers.
    plans: Vec<Plan>,
    ledgers: Vec<Ledger>,
    links: Vec<Link>,
    matched: Vec<Matched>,
}

impl Delivery {
    /// `files` has the bytes of each of `sources`. The model must have no errors.
    pub async fn validate(model: Staging, sources: &[Source], files: &impl Files) -> Result<Self, Stop> {
        let (plans, links) = plan::compile(&model)?;
        let (matched, reports) = matching::match_sources(&model, sources, files).await?;
        let mut delivery =
            Self { verdict: Verdict::of_files(reports), model, plans, links, ledgers: Vec::new(), matched };
        // The second time, each file's conventions are known from the start.
        while !delivery.load(files).await? {}
        files.loaded();
        for (ledger, plan) in delivery.ledgers.iter_mut().zip(&delivery.plans) {
            ledger.compare_rows(plan);
        }
        links::follow(&delivery.links, &delivery.plans, &mut delivery.ledgers);
        delivery.conclude();
        Ok(delivery)
    }

    /// False if the end of a file showed that its start was read by the wrong conventions.
    async fn load(&mut self, files: &impl Files) -> Result<bool, Stop> {
        self.ledgers = self.plans.iter().map(Ledger::new).collect();
        let mut is_sure = true;
        for Matched { opened, entity, conventions } in &mut self.matched {
            let (plan, ledger) = (&self.plans[*entity], &mut self.ledgers[*entity]);
            let before = ledger.begin(opened.index);
            let Loading { reader, checker, ledger, .. } =
                Loading::new((&self.model, *entity), plan, opened, *conventions, ledger).run(files).await?;
            checker.ensure_bound().map_err(|why| format!("{}: {why}", opened.name))?;
            let mut notes = reader.assumptions();
            let settled = opened.settle(&checker.seen.evidence)?;
            is_sure &= conventions.replace(settled).is_some() || !settled.differs_from(checker.conventions());
            notes.extend(Conventions::assumptions(settled).map(str::to_owned).chain(checker.notes()));
            let report = &mut self.verdict.files[opened.index];
            (report.records, report.notes) = (ledger.records() - before, notes);
            report.is_doubtful = report.records == 0 || reader.may_have_footer() || checker.may_have_renamed_columns();
        }
        Ok(is_sure)
    }
}
