//! Some rows of a delivery as a grid shows them: as they came, with the bad cells marked.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Delivery, Fate, Files, Reviewed};
use crate::sheet::{Column, Room, Sheet};
use crate::table::FieldType;

/// The columns are the line, the fields and the reasons.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub sheet: Arc<Sheet>,
    pub fates: Vec<Fate>,
    /// For each row, its bad cells by their column, each with what is wrong.
    pub marks: Vec<Vec<(usize, String)>>,
    /// For each row, the filter that leaves it out.
    #[serde(default)]
    pub filters: Vec<Option<usize>>,
    pub has_more: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Paging {
    pub only_bad: bool,
    pub skip: usize,
}

pub(super) struct PageWriter {
    page: Page,
    room: Room,
    most: usize,
    names_sources: bool,
}

impl Delivery {
    pub async fn page(&self, entity: usize, paging: Paging, files: &impl Files) -> Result<Page, String> {
        self.plans.get(entity).ok_or("There is no such entity.")?;
        let (mut writer, mut skip) = (PageWriter::new(self, entity, Room::ROWS), paging.skip);
        let mut take = |row: &Reviewed<'_>| {
            if !paging.only_bad || row.has_violations() {
                skip = skip.checked_sub(1).unwrap_or_else(|| {
                    writer.add(row);
                    0
                });
            }
            Ok(if writer.page.has_more { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        self.review(entity, files, &mut take).await?;
        Ok(writer.finish())
    }
}

impl PageWriter {
    pub fn new(delivery: &Delivery, entity: usize, most: usize) -> Self {
        let [line, reasons] = ["line", "reasons"].map(|name| Column::new(name, FieldType::Text));
        let columns = [line].into_iter().chain(delivery.columns(entity)).chain([reasons]).collect();
        let page = Page { sheet: Arc::new(Sheet { columns, rows: Vec::new() }), ..Page::default() };
        let names_sources = delivery.matched.iter().filter(|matched| matched.entity == entity).count() > 1;
        Self { page, room: Room::default(), most, names_sources }
    }

    pub fn add(&mut self, row: &Reviewed<'_>) {
        self.page.has_more |= self.page.fates.len() >= self.most;
        if self.page.has_more {
            return;
        }
        let place = if self.names_sources { format!("{}: {}", row.source, row.line) } else { row.line.to_string() };
        let fields = (0..row.plan.fields.len()).map(|field| row.as_delivered(field).map(|text| cut(&text)));
        let cells: Vec<_> = [Some(place)].into_iter().chain(fields).chain([Some(row.reasons())]).collect();
        self.page.has_more = !self.room.take(cells.iter().map(Option::as_deref));
        if self.page.has_more {
            return;
        }
        let marks = row.violations().flat_map(|(_, fields, message)| {
            let columns = fields.iter().map(|field| field + 1).chain(fields.is_empty().then_some(0));
            columns.map(|column| (column, message.to_owned()))
        });
        self.page.marks.push(marks.collect());
        self.page.fates.push(row.fate);
        self.page.filters.push(row.checked.filter);
        Arc::make_mut(&mut self.page.sheet).rows.push(cells);
    }

    pub fn finish(self) -> Page {
        self.page
    }
}

/// No more than a grid ever shows of a cell.
pub(super) fn cut(text: &str) -> String {
    text[..text.floor_char_boundary(2000)].to_owned()
}
