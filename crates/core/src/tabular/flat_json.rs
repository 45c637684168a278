//! JSON objects as rows, in any of the framings that messages have. Each key is a column, however it is spelt.

use std::ops::Range;

use jiter::{Jiter, JiterError, Peek};
use rustc_hash::FxHashMap;

use super::{Batch, Cell, Flaw, Layout, Row, folded};
use crate::input::{Consumer, Expectation, Lines, Stream, Unreadable};
use crate::path::Path;
use crate::report::Rule;
use crate::table::FIELD_LIMIT;
use crate::wording::quoted;

/// Of one batch, in which each row has a cell for every column up to its last.
const CELL_LIMIT: usize = 16_000_000;

pub(super) struct FlatJson {
    stream: Option<Stream>,
    objects: Objects,
}

#[derive(Default)]
struct Objects {
    /// The first spelling of each.
    keys: Vec<String>,
    /// The column of each spelling, and the first of each folded one.
    columns: [FxHashMap<String, usize>; 2],
    rows: Vec<Row>,
    /// Each as its place in `text` and whether it is a string. None for null.
    cells: Vec<Option<(Range<usize>, bool)>>,
    text: String,
}

impl FlatJson {
    pub fn new(keys: &[String]) -> Self {
        let mut objects = Objects::default();
        for key in keys {
            objects.add_key(key, None);
        }
        Self { stream: Some(Stream::new(None)), objects }
    }

    pub fn read<'t>(&'t mut self, bytes: &[u8], is_last: bool, layout: &'t mut Layout) -> Result<Batch<'t>, String> {
        let objects = &mut self.objects;
        objects.text.clear();
        self.stream.iter_mut().for_each(|stream| stream.feed(bytes, objects));
        self.stream.take_if(|_| is_last).map(|stream| stream.finish(objects));
        if objects.columns[0].len() > FIELD_LIMIT {
            return Err(format!("The objects have more keys than the limit of {FIELD_LIMIT} columns."));
        }
        if objects.cells.len() > CELL_LIMIT {
            return Err(format!(
                "The objects leave most of their keys out, past the limit of {CELL_LIMIT} cells a megabyte."
            ));
        }
        layout.headings.extend(objects.keys.iter().skip(layout.headings.len()).cloned());
        let text = &objects.text;
        let cell = |(place, is_quoted): (Range<usize>, bool)| Cell { text: &text[place], is_quoted };
        let cells = objects.cells.drain(..).map(|it| it.map_or_default(cell)).collect();
        Ok(Batch { layout, rows: std::mem::take(&mut objects.rows), cells })
    }
}

impl Objects {
    /// A new spelling shares the column of an earlier one, unless the row that starts at the cell `row` has both.
    fn add_key(&mut self, key: &str, row: Option<usize>) -> usize {
        let ([exact, loose], folded) = (&mut self.columns, folded(key));
        let is_free =
            |column: &usize| row.is_some_and(|first| self.cells.get(first + column).is_none_or(Option::is_none));
        let column =
            loose.get(&folded).copied().filter(is_free).filter(|_| !folded.is_empty()).unwrap_or(self.keys.len());
        self.keys.extend((column == self.keys.len()).then(|| key.to_owned()));
        loose.entry(folded).or_insert(column);
        exact.insert(key.to_owned(), column);
        column
    }

    /// Adds the cells of a value that is known to be JSON, and returns its first flaw with the offset of that.
    fn add(&mut self, text: &str) -> Result<Option<(usize, Flaw)>, JiterError> {
        let (mut json, first, mut flaw) = (Jiter::new(text.as_bytes()), self.cells.len(), None);
        let nested = |path: String, found: &str| Flaw {
            rule: Rule::Nested,
            path,
            message: format!("expected a flat row, found {found}; a payload schema describes such data"),
        };
        if json.peek()? != Peek::Object {
            return Ok(Some((0, nested(String::new(), "a value that is no object"))));
        }
        let mut key = json.known_object()?;
        while let Some(name) = key.filter(|_| self.columns[0].len() <= FIELD_LIMIT && first <= CELL_LIMIT) {
            let known = self.columns[0].get(name).copied();
            let column = known.unwrap_or_else(|| self.add_key(name, Some(first)));
            let (peek, offset, start) = (json.peek()?, json.current_index(), self.text.len());
            if peek == Peek::String {
                self.text.push_str(json.known_str()?);
            } else {
                json.known_skip(peek)?;
                self.text.push_str(&text[offset..json.current_index()]);
            }
            self.cells.resize(self.cells.len().max(first + column + 1), None);
            let cell = (peek != Peek::Null).then_some((start..self.text.len(), peek == Peek::String));
            let path = || Path::default().join(self.keys[column].as_str()).to_string();
            if std::mem::replace(&mut self.cells[first + column], cell).is_some() {
                let message = format!("the key {} is here twice", quoted(&self.keys[column]));
                flaw = flaw.or(Some((offset, Flaw { rule: Rule::Syntax, path: path(), message })));
            } else if matches!(peek, Peek::Object | Peek::Array) {
                flaw = flaw.or_else(|| {
                    Some((offset, nested(path(), if peek == Peek::Array { "a list" } else { "an object" })))
                });
            }
            key = json.next_key()?;
        }
        Ok(flaw)
    }
}

impl Consumer for Objects {
    fn expectation(&self) -> Expectation {
        Expectation::Brackets(0)
    }

    fn read(&mut self, text: &str) -> Result<usize, JiterError> {
        let mut json = Jiter::new(text.as_bytes());
        json.next_skip().map(|()| json.current_index())
    }

    fn accept(&mut self, text: &str, lines: &mut Lines<'_>) {
        let first = self.cells.len();
        let (offset, flaw) = match self.add(text) {
            Ok(flaw) => flaw.map_or((0, None), |(offset, flaw)| (offset, Some(Box::new(flaw)))),
            Err(error) => (error.index, Some(Flaw::syntax(format!("not JSON: {}", error.error_type)).into())),
        };
        self.rows.push(Row { line: lines.of(offset), flaw, cells: first..self.cells.len() });
    }

    fn reject(&mut self, _: Rule, explain: &mut dyn FnMut() -> Unreadable) {
        let Unreadable { line, message } = explain();
        self.rows.push(Row { line, flaw: Some(Flaw::syntax(message).into()), cells: 0..0 });
    }
}
