//! Takes a file's batches to checked rows. Values are read a column at a time, so that each loop has one type.

use std::collections::BTreeMap;

use std::borrow::Cow;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::matching::{bind, column_names};
use super::plan::Plan;
use super::row::{Checked, unbounded};
use super::{Flow, Opened};
use crate::table::{FieldType, Misfit};
use crate::tabular::{Batch, Cell, Conventions, Evidence, Layout, Row};
use crate::wording::listed;

/// The checking of one file's rows.
pub(super) struct Checker<'a> {
    plan: &'a Plan,
    opened: &'a Opened,
    /// The layout that the columns were found in. That of JSON grows.
    layout: Option<Layout>,
    /// For each field.
    pub columns: Vec<Option<usize>>,
    /// Each field that has a column, with that and its type.
    bound: Vec<(usize, usize, FieldType)>,
    /// The columns that have no field, and in which no value has been seen yet.
    spare: Vec<usize>,
    /// Where it is not given, it is taken from the first rows.
    pub conventions: Option<Conventions>,
    pub seen: Seen,
    /// Whether the rows get all their values, or only those that some rule needs.
    pub wants_all: bool,
}

/// What the rows have shown of their file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Seen {
    pub evidence: Evidence,
    /// The names of the columns that have values and no field.
    left_out: BTreeMap<usize, String>,
    has_whole_rows: bool,
}

impl Seen {
    pub fn append(&mut self, later: Self) {
        self.evidence.append(&later.evidence);
        self.left_out.extend(later.left_out);
        self.has_whole_rows |= later.has_whole_rows;
    }
}

/// The values of a batch.
#[derive(Default)]
struct Columns<'b> {
    /// The fields that are wanted. `values` has all of the first, then all of the second, and so on.
    fields: Vec<usize>,
    values: Vec<Option<Cow<'b, str>>>,
    /// Each with its row, and its place among the bound fields.
    misfits: Vec<(usize, usize, Misfit)>,
}

impl<'a> Checker<'a> {
    pub fn new(plan: &'a Plan, opened: &'a Opened, conventions: Option<Conventions>) -> Self {
        let ((columns, bound, spare), seen) =
            (Default::default(), Seen { evidence: opened.layout.evidence(), ..Seen::default() });
        Self { plan, opened, layout: None, columns, bound, spare, conventions, seen, wants_all: false }
    }

    pub fn conventions(&self) -> Conventions {
        self.conventions.unwrap_or_else(|| Conventions::pinned(&self.opened.format))
    }

    fn prepare(&mut self, batch: &Batch<'_>) -> Result<(), String> {
        if self.layout.as_ref().is_none_or(|layout| layout.headings.len() != batch.layout.headings.len()) {
            self.columns = bind(&self.plan.fields, self.layout.insert(batch.layout.clone()))?;
            let bound = |(field, column): (usize, &Option<usize>)| {
                Some((field, (*column)?, self.plan.fields[field].field_type))
            };
            self.bound = self.columns.iter().enumerate().filter_map(bound).collect();
            self.spare = (0..batch.layout.headings.len()).filter(|&it| !self.columns.contains(&Some(it))).collect();
        }
        let is_used = |column: &mut usize| {
            !batch.layout.headings[*column].is_empty()
                || batch
                    .rows
                    .iter()
                    .any(|row| row.flaw.is_none() && batch.cells(row).get(*column).is_some_and(|cell| !cell.is_blank()))
        };
        let used: Vec<usize> = self.spare.extract_if(.., is_used).collect();
        if !used.is_empty() {
            let names = column_names(batch.layout);
            self.seen.left_out.extend(used.into_iter().map(|column| (column, names[column].clone())));
        }
        self.seen.has_whole_rows |= batch.rows.iter().any(|row| row.flaw.is_none());
        if self.conventions.is_none() && !batch.rows.is_empty() {
            let mut evidence = self.seen.evidence.clone();
            batch.observe(&self.bound.iter().map(|&(_, column, of)| (column, of)).collect::<Vec<_>>(), &mut evidence);
            self.conventions = Some(evidence.likely(&self.opened.format));
        }
        Ok(())
    }

    /// JSON is taken on before its keys are known.
    pub fn ensure_bound(&self) -> Result<(), String> {
        let is_foreign = self.bound.is_empty() && self.seen.has_whole_rows;
        if is_foreign { Err(format!("None of its keys is a field of {}.", self.plan.name)) } else { Ok(()) }
    }

    fn absent(&self) -> impl Iterator<Item = &String> {
        let fields = self.plan.fields.iter().zip(&self.columns);
        fields.filter(|(field, column)| !field.is_virtual() && column.is_none()).map(|(field, _)| &field.name)
    }

    pub fn may_have_renamed_columns(&self) -> bool {
        !self.seen.left_out.is_empty() && self.absent().next().is_some()
    }

    /// What the file lacks, and what it has too much.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let absent: Vec<_> = self.absent().collect();
        let absent = (!absent.is_empty()).then(|| format!("There is no column for {}.", listed(&absent, "or")));
        let left_out = (!self.seen.left_out.is_empty()).then(|| {
            format!(
                "Left out, as no field of {}: {}.",
                self.plan.name,
                listed(&self.seen.left_out.values().collect::<Vec<_>>(), "and")
            )
        });
        absent.into_iter().chain(left_out)
    }

    /// Gives `take` each row until it has had enough. Fails with a sentence.
    #[inline(always)]
    pub fn check<'b>(
        &mut self,
        batch: &Batch<'b>,
        mut take: impl FnMut(&Self, &Row, &mut Checked<'b>) -> Flow,
    ) -> Flow {
        self.prepare(batch)?;
        let (plan, Columns { fields, mut values, mut misfits }) = (self.plan, self.read(batch));
        misfits.sort_by_key(|&(row, ..)| row);
        let (mut checked, mut misfits) = (Checked::new(plan), misfits.into_iter().peekable());
        for (index, row) in batch.rows.iter().enumerate() {
            checked.start(plan, row.flaw.as_deref());
            for (place, &field) in fields.iter().enumerate() {
                checked.values[field] = values[place * batch.rows.len() + index].take();
            }
            while let Some((_, place, misfit)) = misfits.next_if(|&(row, ..)| row == index) {
                let (field, column, of) = self.bound[place];
                let value = batch.layout.value(
                    &batch.cells(row)[column],
                    unbounded(of),
                    self.conventions(),
                    &mut Evidence::default(),
                );
                checked.refuse(plan, field, misfit, value.ok().flatten().filter(|_| fields.contains(&field)));
            }
            if checked.is_whole {
                checked.finish(plan);
            }
            if take(self, row, &mut checked)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn read<'b>(&mut self, batch: &Batch<'b>) -> Columns<'b> {
        let mut columns = Columns::default();
        for place in 0..self.bound.len() {
            // Naming the type in each arm has the loop compiled for it.
            match self.bound[place].2 {
                FieldType::Integer { width, is_unsigned } => {
                    self.read_column(batch, place, FieldType::Integer { width, is_unsigned }, &mut columns);
                }
                FieldType::Decimal(size) => self.read_column(batch, place, FieldType::Decimal(size), &mut columns),
                FieldType::Varchar(length) => self.read_column(batch, place, FieldType::Varchar(length), &mut columns),
                FieldType::Text => self.read_column(batch, place, FieldType::Text, &mut columns),
                FieldType::Date => self.read_column(batch, place, FieldType::Date, &mut columns),
                other => self.read_column(batch, place, other, &mut columns),
            }
        }
        columns
    }

    #[inline(always)]
    fn read_column<'b>(&mut self, batch: &Batch<'b>, place: usize, of: FieldType, columns: &mut Columns<'b>) {
        let ((field, column, _), conventions) = (self.bound[place], self.conventions());
        let placeholders = self.plan.placeholders(of);
        let is_placeholder = |cell: &Cell<'_>| placeholders.iter().any(|it| it == cell.trimmed());
        let is_wanted = self.wants_all || self.plan.is_needed[field];
        if is_wanted {
            columns.fields.push(field);
            columns.values.reserve(batch.rows.len());
        } else if of == FieldType::Text {
            return;
        }
        for (index, row) in batch.rows.iter().enumerate() {
            let value = match batch.cells(row).get(column) {
                Some(cell) if row.flaw.is_none() && (placeholders.is_empty() || !is_placeholder(cell)) => {
                    batch.layout.value(cell, of, conventions, &mut self.seen.evidence)
                }
                _ => Ok(None),
            };
            match value {
                Ok(value) if is_wanted => columns.values.push(value),
                Ok(_) => {}
                Err(misfit) => {
                    columns.misfits.push((index, place, misfit));
                    columns.values.extend(is_wanted.then_some(None));
                }
            }
        }
    }
}
