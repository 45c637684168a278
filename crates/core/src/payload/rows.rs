//! From the values of a message to the rows that store it.
//!
//! The message, and each element of a list, is a *frame* of the values directly in it. A frame with no frames inside it
//! is a row, completed by the frames around it. Rows are put together only once the whole message is read, since an
//! outer value may follow the list, or turn out to be wrong.

use std::ops::Range;

use super::{Schema, storage};
use crate::sheet::{Column, RowWriter};

impl Schema {
    pub fn columns(&self) -> Vec<Column> {
        let column = |item: &super::Item| Column {
            name: item.name.clone(),
            field_type: storage::field_type(item),
            unit_of_measure: item.unit_of_measure.clone(),
            is_payload_timestamp: item.payload_timestamp,
        };
        self.root.stored().map(column).collect()
    }
}

/// Where the rows of valid messages go.
pub trait RowSink {
    /// While this is false, no time is spent on rows.
    fn wants_rows(&self) -> bool;

    /// `schema` is the position, among those tried, of the one that the message matched.
    fn row(&mut self, schema: usize, row: Row<'_>);

    /// Other threads can do a writer's work.
    fn as_writer(&mut self) -> Option<&mut RowWriter> {
        None
    }
}

/// No rows.
impl RowSink for () {
    fn wants_rows(&self) -> bool {
        false
    }

    fn row(&mut self, _: usize, _: Row<'_>) {}
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    text: &'a str,
    cells: &'a [Cell],
}

impl<'a> Row<'a> {
    /// The value in each column, as exact text.
    pub fn cells(self) -> impl Iterator<Item = Option<&'a str>> {
        self.cells.iter().map(move |cell| cell.clone().map(|span| &self.text[span]))
    }
}

type Cell = Option<Range<usize>>;

/// Which columns the frames of a schema have.
#[derive(Debug)]
pub(super) struct Layout {
    /// The first is the message's.
    pub scopes: Vec<Scope>,
    pub columns: usize,
}

#[derive(Debug, Default)]
pub(super) struct Scope {
    /// The column of each slot.
    columns: Vec<usize>,
    /// The scopes of the lists directly in this one.
    lists: Vec<usize>,
}

impl Layout {
    /// Returns the new column's slot.
    pub fn add_column(&mut self, scope: usize) -> usize {
        self.scopes[scope].columns.push(self.columns);
        self.columns += 1;
        self.scopes[scope].columns.len() - 1
    }

    pub fn add_scope(&mut self, parent: usize) -> usize {
        let scope = self.scopes.len();
        self.scopes[parent].lists.push(scope);
        self.scopes.push(Scope::default());
        scope
    }
}

/// The frames of one message. Its memory serves message after message.
#[derive(Default)]
pub(super) struct Frames {
    /// In the order in which they were opened.
    opened: Vec<Frame>,
    fills: Vec<Fill>,
    /// All values, one after another.
    pub text: String,
    row: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Frame {
    scope: usize,
    last_fill: Option<usize>,
    /// The first frame that is not inside this one.
    end: usize,
}

/// A value of a frame. Only the values that are there take memory, however many the frame could have.
struct Fill {
    slot: usize,
    span: Range<usize>,
    previous: Option<usize>,
}

/// How far the frames had come.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    frame: usize,
    last_fill: Option<usize>,
    lengths: [usize; 3],
}

impl Frames {
    /// `frame` is the one that takes the values.
    pub fn mark(&self, frame: usize) -> Mark {
        let last_fill = self.opened.get(frame).and_then(|frame| frame.last_fill);
        Mark { frame, last_fill, lengths: [self.opened.len(), self.fills.len(), self.text.len()] }
    }

    pub fn return_to(&mut self, Mark { frame, last_fill, lengths: [opened, fills, text] }: Mark) {
        self.opened.truncate(opened);
        self.fills.truncate(fills);
        self.text.truncate(text);
        if let Some(frame) = self.opened.get_mut(frame) {
            frame.last_fill = last_fill;
        }
    }

    pub fn clear(&mut self) {
        self.opened.clear();
        self.fills.clear();
        self.text.clear();
    }

    pub fn open(&mut self, scope: usize) -> usize {
        self.opened.push(Frame { scope, last_fill: None, end: 0 });
        self.opened.len() - 1
    }

    pub fn close(&mut self, frame: usize) {
        self.opened[frame].end = self.opened.len();
    }

    /// Gives a slot the text that has been appended since `start`.
    #[inline]
    pub fn fill(&mut self, frame: usize, slot: usize, start: usize) {
        let previous = self.opened[frame].last_fill.replace(self.fills.len());
        self.fills.push(Fill { slot, span: start..self.text.len(), previous });
    }

    pub fn emit(&mut self, layout: &Layout, each_row: &mut impl FnMut(Row<'_>)) {
        self.row.resize(layout.columns, None);
        self.emit_frame(layout, 0, each_row);
    }

    fn emit_frame(&mut self, layout: &Layout, index: usize, each_row: &mut impl FnMut(Row<'_>)) {
        let frame = self.opened[index];
        let scope = &layout.scopes[frame.scope];
        for fill in std::iter::successors(frame.last_fill, |&fill| self.fills[fill].previous) {
            let Fill { slot, span, .. } = &self.fills[fill];
            self.row[scope.columns[*slot]] = Some(span.clone());
        }
        if frame.end == index + 1 {
            each_row(Row { text: &self.text, cells: &self.row });
        }
        // Going by the schema's order of lists makes the rows independent of the order of keys.
        for &list in &scope.lists {
            let mut inner = index + 1;
            while inner < frame.end {
                if self.opened[inner].scope == list {
                    self.emit_frame(layout, inner, each_row);
                }
                inner = self.opened[inner].end;
            }
        }
        for &column in &scope.columns {
            self.row[column] = None;
        }
    }
}
