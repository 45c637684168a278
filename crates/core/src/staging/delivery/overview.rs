//! What a second look at an entity's rows gives. It is small enough to keep once the files are gone.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::page::{PageWriter, cut};
use super::plan::Plan;
use super::profile::Profiler;
use super::{Delivery, Fate, Files, Page, Profile, Reviewed};
use crate::report::Rule;
use crate::staging::Suggestion;
use crate::staging::sampling::{Examples, PatternVotes};
use crate::table::{Family, Field};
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
        let is_typed = |field: &Field| field.field_type.family() != Family::Text && !field.is_virtual();
        let mut spellings: Vec<_> =
            fields().filter(|(_, it)| is_typed(it)).map(|(index, _)| Spellings::of(index)).collect();
        let (mut bad_rows, mut sample) = (PageWriter::new(self, entity, BAD_ROWS), Sample::default());
        let mut take = |row: &Reviewed<'_>| {
            row.has_violations().then(|| bad_rows.add(row));
            if row.checked.is_whole {
                sample.observe(row);
            }
            if row.checked.is_whole && row.fate != Fate::Filtered {
                for profiler in &mut profilers {
                    profiler.observe(row);
                }
                for spellings in &mut spellings {
                    spellings.observe(row);
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        self.review(entity, files, &mut take).await?;
        let suggestions = spellings.iter().filter_map(|spellings| spellings.suggestion(plan));
        Ok(Overview {
            entity: plan.name.clone(),
            profiles: profilers.into_iter().map(Profiler::finish).collect(),
            bad_rows: bad_rows.finish(),
            sample: (sample.text, sample.format),
            suggestions: suggestions.collect(),
        })
    }
}

/// How the values of a delivered field are written.
#[derive(Default)]
struct Spellings {
    field: usize,
    dates: PatternVotes,
    read: u64,
    unread: Examples,
}

impl Spellings {
    fn of(field: usize) -> Self {
        Self { field, ..Self::default() }
    }

    fn observe(&mut self, row: &Reviewed<'_>) {
        let (value, of_type) = (&row.checked.values[self.field], Plan::field_test(self.field, Rule::Type));
        let is_unread = row.checked.faults.iter().any(|fault| fault.test == of_type);
        let Some(text) = row.as_delivered(self.field).filter(|_| is_unread || value.is_some()) else { return };
        if is_unread {
            self.unread.note(text.trim());
        } else {
            self.read += 1;
        }
        if row.plan.fields[self.field].field_type.has_date() {
            self.dates.observe(&text, value.as_ref().and_then(|plain| Time::parse_iso(plain.as_bytes())));
        }
    }

    fn suggestion(&self, plan: &Plan) -> Option<Suggestion> {
        let (field, are_read) = (&plan.fields[self.field], self.read > self.unread.count);
        let is_in_timeline = plan.timeline.as_ref().is_some_and(|it| [it.from, it.to].contains(&self.field));
        let near_miss = Suggestion::near_miss(&plan.name, field, field.field_type, &self.unread).filter(|_| are_read);
        near_miss.or_else(|| {
            Suggestion::to_read_dates(&plan.name, &field.name, &self.dates.winners(), are_read)
                .filter(|_| is_in_timeline || !are_read)
        })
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
            row.source.clone_into(&mut self.source);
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
