//! A staging model that fits some files: types from all of their values, then the keys and timelines that hold.

mod candidates;
mod tally;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use self::tally::Tally;
use super::delivery::{Opened, Source, Stop, Target, column_names};
use super::{Staging, StagingEntity, Suggestion};
use crate::files::Files;
use crate::payload::{Inference, Names};
use crate::report::Rule;
use crate::table::FIELD_LIMIT;
use crate::tabular::{Batch, DecimalMark, Evidence, Format, Layout, Separator, folded};
use crate::wording::counted;

#[derive(Debug, Clone, PartialEq)]
pub struct Inferred {
    pub model: Staging,
    pub records: u64,
    /// What was assumed, and what is wrong with the files.
    pub notes: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}

/// The columns of the sources that have one header.
struct Table {
    name: String,
    columns: Vec<(String, Tally)>,
    rows: u64,
    is_sheet: bool,
}

/// Files with the same header give one entity, and each sheet gives its own.
pub async fn infer(name: Option<&str>, sources: &[Source], files: &impl Files) -> Result<Inferred, Stop> {
    let (mut tables, mut notes, mut names) = (Vec::<Table>::new(), Vec::new(), Names::default());
    let mut sources = sources.to_vec();
    let is_alone = sources.len() == 1;
    for (index, source) in sources.iter_mut().enumerate() {
        let layout = source.head(index, &Format::default(), files).await?.guess();
        let Some(layout) = layout.filter(|layout| source.sheet.is_none() || is_alone || layout.headings.len() > 1)
        else {
            notes.push(format!("{}: It has no table, and is left out.", source.name()));
            source.target = Target::LeftOut;
            continue;
        };
        let (mut table, said) = Table::survey(source, &source.open(index, layout, &Format::default()), files).await?;
        notes.extend(said.into_iter().map(|note| format!("{}: {note}", source.name())));
        if let Some(same) = tables.iter_mut().find(|it| it.is_like(&table)) {
            source.target = Target::Entity(same.name.clone());
            same.merge(table);
        } else {
            // A workbook's only sheet is seldom named with care.
            table.name =
                names.take(&name_for(source.sheet.as_deref().filter(|_| !is_alone).unwrap_or(undated(source.stem()))));
            source.target = Target::Entity(table.name.clone());
            tables.push(table);
        }
    }
    tables.retain(|table| !table.columns.is_empty());
    let first =
        sources.first().filter(|_| !tables.is_empty()).ok_or("There are no rows to infer a model from.".to_owned())?;
    let name = name.map_or_else(|| name_for(undated(first.stem())), str::to_owned);
    let mut suggestions = Vec::new();
    let entities = tables.iter().map(|table| table.entity(&mut suggestions)).collect();
    let model = Staging { schema: name_for(&name), name, format: first.format.clone(), entities, ..Staging::default() };
    let (model, records) = candidates::add(model, &sources, files, &mut suggestions).await?;
    Ok(Inferred { model, records, notes, suggestions })
}

/// The next delivery will have another date at the end of its name.
fn undated(stem: &str) -> &str {
    let words = stem.trim_end_matches(|it: char| !it.is_alphabetic());
    if !words.is_empty() && stem[words.len()..].matches(char::is_numeric).count() >= 4 { words } else { stem }
}

fn name_for(stem: &str) -> String {
    if stem.is_empty() { "rows".to_owned() } else { Inference::name_for(stem) }
}

/// That of the columns which have a type. Between semicolons and beside decimal commas, 1.10 is more likely a version.
fn evidence_of(tallies: &[Tally], layout: &Layout) -> Evidence {
    let typed = || tallies.iter().filter(|tally| tally.is_typed()).map(|tally| &tally.evidence);
    let mark = |column: &Evidence| column.likely(&Format::default()).decimal;
    let has_commas =
        layout.separator == Separator::Semicolon && typed().any(|column| mark(column) == Some(DecimalMark::Comma));
    let mut evidence = layout.evidence();
    typed()
        .filter(|column| !has_commas || mark(column) != Some(DecimalMark::Point))
        .for_each(|column| evidence.merge(column));
    evidence
}

impl Table {
    async fn survey(source: &Source, opened: &Opened, files: &impl Files) -> Result<(Self, Vec<String>), Stop> {
        let (mut tallies, mut rows, mut layout) = (Vec::new(), 0, opened.layout.clone());
        let (mut flawed, mut first_flaw, mut nesting) = (0, None, None);
        let mut take = |batch: &Batch<'_>| {
            if batch.layout.headings.len() > FIELD_LIMIT {
                return Err(format!("It has more columns than the limit of {FIELD_LIMIT}."));
            }
            layout.headings.extend_from_slice(&batch.layout.headings[layout.headings.len()..]);
            tallies.resize_with(layout.headings.len(), || Tally::new(&layout));
            for row in &batch.rows {
                match &row.flaw {
                    Some(flaw) if flaw.rule == Rule::Nested => {
                        nesting = Some(format!("{}, line {} {}: {}.", opened.name, row.line, flaw.path, flaw.message));
                        return Ok(ControlFlow::Break(()));
                    }
                    Some(flaw) => {
                        (flawed, first_flaw) =
                            (flawed + 1, first_flaw.take().or_else(|| Some((row.line, flaw.message.clone()))));
                    }
                    None => {
                        rows += 1;
                        tallies
                            .iter_mut()
                            .zip(batch.cells(row))
                            .for_each(|(tally, cell)| tally.observe(batch.layout, cell));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        let mut notes = opened.read(files, &mut take).await?.assumptions();
        nesting.map_or(Ok(()), |place| Err(Stop::Nested(place)))?;
        let conventions = opened.settle(&evidence_of(&tallies, &layout))?;
        notes.extend(conventions.assumptions().map(str::to_owned));
        notes.extend(
            first_flaw.map(|(line, why)| format!("{} cannot be read. On line {line}: {why}.", counted(flawed, "row"))),
        );

        let mut columns = Vec::new();
        for ((name, heading), mut tally) in column_names(&layout).into_iter().zip(&layout.headings).zip(tallies) {
            match heading.as_str() {
                "" if layout.is_headless() => {}
                "" if tally.filled == 0 => continue,
                "" => notes.push(format!("A column has no heading, and is named {name}.")),
                _ if folded(&name) != folded(heading) => {
                    notes.push(format!("The heading {heading} is there twice; the later column is named {name}."));
                }
                _ => {}
            }
            tally.settle(conventions);
            columns.push((name, tally));
        }
        Ok((Self { name: String::new(), columns, rows, is_sheet: source.sheet.is_some() }, notes))
    }

    fn is_like(&self, other: &Self) -> bool {
        let names = |table: &Self| table.columns.iter().map(|(name, _)| name.to_lowercase()).collect::<BTreeSet<_>>();
        !self.is_sheet && !other.is_sheet && names(self) == names(other)
    }

    fn merge(&mut self, other: Self) {
        self.rows += other.rows;
        for (name, tally) in other.columns {
            if let Some((_, own)) = self.columns.iter_mut().find(|(own, _)| own.to_lowercase() == name.to_lowercase()) {
                own.merge(tally);
            }
        }
    }

    fn entity(&self, suggestions: &mut Vec<Suggestion>) -> StagingEntity {
        let fields: Vec<_> = self.columns.iter().map(|(name, tally)| tally.field(name, self.rows)).collect();
        suggestions.extend(
            self.columns.iter().zip(&fields).filter_map(|((_, tally), field)| tally.near_miss(&self.name, field)),
        );
        StagingEntity { fields, ..StagingEntity::new(&self.name) }
    }
}
