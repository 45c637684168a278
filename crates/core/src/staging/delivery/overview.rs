//! What a second look at an entity's rows gives. It is small enough to keep once the files are gone.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::page::{PageWriter, cut};
use super::profile::Profiler;
use super::{Delivery, Fate, Files, Page, Profile, Reviewed};
use crate::staging::Suggestion;
use crate::staging::repair::PatternVotes;
use crate::tabular::{Format, Medium};
use crate::value::Time;

const BAD_ROWS: usize = 200;
/// How many good rows, and how many others, are kept to try repairs on.
const SAMPLED: usize = 30;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overview {
    pub entity: String,
    pub profiles: Vec<Profile>,
    pub bad_rows: Page,
    /// Some rows under their header, as a sheet, and the conventions of their text.
    pub sample: (String, Format),
    pub suggestions: Vec<Suggestion>,
}

impl Delivery {
    pub async fn overview(&self, entity: usize, files: &impl Files) -> Result<Overview, String> {
        let plan = &self.plans[entity];
        let fields = || plan.fields.iter().enumerate();
        let mut profilers: Vec<_> =
            fields().map(|(index, it)| Profiler::new(&it.name, index, it.field_type, plan.fields.len())).collect();
        let mut dates: Vec<_> = fields()
            .filter(|(_, it)| it.field_type.has_date() && !it.is_virtual())
            .map(|(index, _)| Dates::of(index))
            .collect();
        let (mut bad_rows, mut sample) = (PageWriter::new(self, entity, BAD_ROWS), Sample::default());
        let mut take = |row: &Reviewed<'_>| {
            row.has_violations().then(|| bad_rows.add(row));
            if row.checked.is_whole {
                sample.observe(row);
            }
            if row.checked.is_whole && row.fate != Fate::Filtered {
                profilers.iter_mut().for_each(|profiler| profiler.observe(row));
                dates.iter_mut().for_each(|dates| dates.observe(row));
            }
            Ok(ControlFlow::Continue(()))
        };
        self.review(entity, files, &mut take).await?;
        let is_in_timeline = |field: usize| plan.timeline.as_ref().is_some_and(|it| [it.from, it.to].contains(&field));
        let suggestions =
            dates.iter().filter(|dates| dates.has_unread || is_in_timeline(dates.field)).filter_map(|dates| {
                Suggestion::to_read_dates(&plan.name, &plan.fields[dates.field].name, &dates.votes.winners())
            });
        Ok(Overview {
            entity: plan.name.clone(),
            profiles: profilers.into_iter().map(Profiler::finish).collect(),
            bad_rows: bad_rows.finish(),
            sample: (sample.text, sample.format),
            suggestions: suggestions.collect(),
        })
    }
}

/// How the dates of a field are written.
struct Dates {
    field: usize,
    votes: PatternVotes,
    has_unread: bool,
}

impl Dates {
    fn of(field: usize) -> Self {
        Self { field, votes: PatternVotes::default(), has_unread: false }
    }

    fn observe(&mut self, row: &Reviewed<'_>) {
        self.has_unread |= row.checked.unreadable.contains(&self.field);
        let read = row.checked.values[self.field].as_ref().and_then(|plain| Time::parse_iso(plain.as_bytes()));
        row.as_delivered(self.field).inspect(|text| self.votes.observe(text, read));
    }
}

#[derive(Default)]
struct Sample {
    text: String,
    format: Format,
    /// Other files may have other columns.
    source: String,
    /// Of the good rows, and of the others.
    counts: [usize; 2],
}

impl Sample {
    fn observe(&mut self, row: &Reviewed<'_>) {
        if self.text.is_empty() {
            self.source = row.source.to_owned();
            self.format = Format {
                dates: row.conventions.dates,
                decimal: row.conventions.decimal,
                header: Some(!row.layout.is_headless()),
                ..Format::default()
            };
            if !row.layout.is_headless() {
                Medium::write_sheet_row(row.layout.headings.iter().map(|heading| (heading, true)), &mut self.text);
            }
        }
        let count = &mut self.counts[usize::from(row.has_violations() || row.fate == Fate::Filtered)];
        if *count < SAMPLED && self.text.len() < 1 << 16 && self.source == row.source {
            *count += 1;
            Medium::write_sheet_row(
                row.cells.iter().map(|cell| (cut(cell.text), !row.layout.is_native(cell))),
                &mut self.text,
            );
        }
    }
}
