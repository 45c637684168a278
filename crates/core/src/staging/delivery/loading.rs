//! The pass over one file that checks its rows and enters them in a ledger. Other threads may share it.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::checker::{Checker, Seen};
use super::ledger::Ledger;
use super::plan::{self, Plan};
use super::{Opened, Staging};
use crate::files::{Divisible, Files, Stretch, Task, do_part, read_shared};
use crate::model::Model;
use crate::tabular::{Bookmark, Conventions, Delimited, Reader};
use crate::text;

pub(super) struct Loading<'a> {
    pub reader: Reader,
    pub checker: Checker<'a>,
    /// A model, and the position of one of its entities.
    entity: (&'a Staging, usize),
    plan: &'a Plan,
    opened: &'a Opened,
    pub ledger: &'a mut Ledger,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RowsTask {
    /// The text of a model, and the position of one of its entities.
    entity: (String, usize),
    opened: Opened,
    conventions: Conventions,
    start: Bookmark,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    ledger: Ledger,
    seen: Seen,
    end: Bookmark,
}

impl<'a> Loading<'a> {
    pub fn new(
        entity: (&'a Staging, usize),
        plan: &'a Plan,
        opened: &'a Opened,
        conventions: Option<Conventions>,
        ledger: &'a mut Ledger,
    ) -> Self {
        let (reader, checker) =
            (Reader::new(opened.layout.clone(), &opened.format), Checker::new(plan, opened, conventions));
        Self { reader, checker, entity, plan, opened, ledger }
    }

    pub async fn run(mut self, files: &impl Files) -> Result<Self, String> {
        let index = self.opened.index;
        read_shared(&mut self, files, index).await?;
        self.enter(&[], true).map(|()| self)
    }

    fn enter(&mut self, bytes: &[u8], is_last: bool) -> Result<(), String> {
        let Self { reader, checker, plan, opened, ledger, .. } = self;
        let entered = reader.read(bytes, is_last).and_then(|batch| {
            checker.check(&batch, |_, row, checked| {
                ledger.enter(plan, row.line, checked);
                Ok(ControlFlow::Continue(()))
            })
        });
        entered.and_then(|_| ledger.ensure_room()).map_err(|why| format!("{}: {why}", opened.name))
    }
}

impl Divisible for Loading<'_> {
    type Part = Part;

    const FINDS_LITTLE: bool = false;

    fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.enter(bytes, false)
    }

    fn feed_to_rest(&mut self, bytes: &[u8]) -> Result<bool, String> {
        self.reader.delimited().map(Delimited::hurry);
        self.feed(bytes)?;
        Ok(self.reader.delimited().is_some_and(|delimited| delimited.is_at_rest()))
    }

    fn foresee(&mut self, read: u64, size: u64) {
        self.ledger.foresee(read, size);
    }

    fn task(&mut self) -> Option<Task> {
        Some(Task::Rows(RowsTask {
            start: self.reader.bookmark()?,
            conventions: self.checker.conventions?,
            entity: (text::write(&Model::Staging(self.entity.0.clone())), self.entity.1),
            opened: self.opened.clone(),
        }))
    }

    fn absorb(&mut self, Part { ledger, seen, end }: Part) -> Result<bool, String> {
        let Some(delimited) = self.reader.delimited() else { return Ok(false) };
        self.ledger.append(ledger, delimited.pass(&end));
        self.checker.seen.append(seen);
        Ok(true)
    }
}

impl RowsTask {
    pub async fn run(self, stretch: Stretch, files: &impl Files) -> Option<Vec<u8>> {
        let Self { entity: (written, entity), opened, conventions, start } = self;
        let model = text::read(&written).file?.into_model()?;
        let (model, plan) = (model.staging()?, &plan::compile(model.staging()?).ok()?.0.swap_remove(entity));
        let mut ledger = Ledger::new(plan);
        let loading = Loading {
            reader: Reader::resumed(opened.layout.clone(), &start),
            ..Loading::new((model, entity), plan, &opened, Some(conventions), &mut ledger)
        };
        do_part(loading, stretch, files, |Loading { reader, checker, ledger, .. }| {
            // Only the leader may choose the encoding, from the first bytes that tell it.
            let end = reader.bookmark().filter(|end| end.encoding == start.encoding)?;
            Some(Part { ledger: std::mem::take(ledger), seen: checker.seen, end })
        })
        .await
    }
}
