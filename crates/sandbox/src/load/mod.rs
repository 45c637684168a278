//! Rows from files: delimited text, a SQL dump or a SQLite database, told apart by their content.

mod loader;
mod sources;

use std::collections::BTreeSet;

use schemawright_core::sql::is_script;
use schemawright_core::table::FieldType;
use schemawright_core::table::sandbox::Loaded;
use schemawright_core::tabular::{Batch, Conventions, Format, Head, Medium, Question, Reader, folded};
use schemawright_core::wording::listed;
use schemawright_formats::sql::decode_script;

pub(crate) use self::loader::Loader;
pub(crate) use self::sources::{is_database, open};
use crate::columns::Column;
use crate::refusal::{Refusal, Result};
use crate::{SIZE_LIMIT, Sandbox};

pub struct DataFile<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// One run over some files.
struct Loading<'a> {
    sandbox: &'a Sandbox,
    loader: Loader<'a>,
    /// The name for violations, where there are several files.
    file: Option<String>,
    notes: BTreeSet<String>,
}

impl Sandbox {
    /// Adds the rows that fit, or none at all if a file raises a question. Delimited text is for the table at `open`; of
    /// several files, or with no such table, each is for the table that it is named after.
    pub fn load(
        &self,
        open: Option<usize>,
        files: &[DataFile<'_>],
        format: &Format,
    ) -> Result<std::result::Result<Loaded, Question>> {
        let mut question = None;
        let loaded = self.without_relations(|| {
            let mut loading = Loading { sandbox: self, loader: Loader::new(self), file: None, notes: BTreeSet::new() };
            for file in files {
                loading.file = (files.len() > 1).then(|| file.name.to_owned());
                let named = self.table_like(
                    "",
                    file.name.rsplit('/').next().and_then(|it| it.split('.').next()).unwrap_or_default(),
                );
                let position = if files.len() > 1 { named.or(open) } else { open.or(named) };
                question = loading.file(file, position, format).map_err(|why| format!("{}: {why}", file.name))?;
                question.as_ref().map_or(Ok(()), |question| Err(question.to_string()))?;
            }
            Ok(Loaded { report: loading.loader.finish()?, notes: loading.notes.into_iter().collect() })
        });
        question.map_or(loaded.map(Ok), |question| Ok(Err(question)))
    }

    /// By its name in the sandbox or in its model, and if possible in this schema.
    fn table_like(&self, schema: &str, name: &str) -> Option<usize> {
        let rank = |position: usize| {
            let (table, created) = (self.database.table(position), self.database.plain_name(position));
            let is_named = created == name || folded(&table.name) == folded(name);
            is_named
                .then(|| (!table.schema.eq_ignore_ascii_case(schema), created != name, table.name != name, position))
        };
        (0..self.database.tables().count()).filter_map(rank).min().map(|(.., position)| position)
    }

    /// The column that a heading names. A field with a column for each language stands for its first.
    fn column_like(&self, position: usize, heading: &str) -> Option<Column<'_>> {
        let loose = folded(heading);
        let is_like = |name: &str| !loose.is_empty() && folded(name) == loose;
        let exact = self.columns(position).find(|column| column.name() == heading);
        exact
            .or_else(|| self.columns(position).find(|column| is_like(column.name())))
            .or_else(|| self.columns(position).find(|column| column.created.formerly.names().any(is_like)))
    }
}

impl<'a> Loading<'a> {
    fn file(&mut self, file: &DataFile<'_>, position: Option<usize>, format: &Format) -> Result<Option<Question>> {
        if file.bytes.len() > SIZE_LIMIT as usize {
            return Err(format!("The file is over the limit of {} MiB.", SIZE_LIMIT >> 20).into());
        }
        if is_database(file.bytes) {
            return self.database(file.bytes).map(|()| None);
        }
        let text = decode_script(file.bytes)?;
        if is_script(file.name, &text) {
            return self.dump(&text).map(|()| None);
        }
        let position = position.ok_or("No table is named like the file; choose one with --model.".to_owned())?;
        self.delimited(file.bytes, position, format)
    }

    /// Reads the file twice: for its conventions, and for its rows.
    fn delimited(&mut self, bytes: &[u8], position: usize, format: &Format) -> Result<Option<Question>> {
        let sandbox = self.sandbox;
        let head = Head::new(bytes, Medium::Delimited, format)?;
        let layout = head.find(|heading| sandbox.column_like(position, heading).is_some()).ok_or_else(|| {
            let names: Vec<&str> = sandbox.columns(position).take(3).map(Column::name).collect();
            format!("No header names a field of {}, such as {}.", sandbox.label(position), listed(&names, "or"))
        })?;
        let named = layout.headings.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
        let columns = self.begin(position, &layout.headings[..named], self.file.clone())?;
        let types: Vec<_> = (0..).zip(columns).filter_map(|(index, it)| Some((index, it?.field.field_type))).collect();
        let read = |take: &mut dyn FnMut(&Batch<'_>) -> Result<()>| {
            let mut reader = Reader::new(layout.clone(), format);
            for chunk in bytes.chunks(64 << 10).chain([&[][..]]) {
                take(&reader.read(chunk, chunk.is_empty())?)?;
            }
            Result::Ok(reader.assumptions())
        };
        let mut evidence = layout.evidence();
        self.notes.extend(read(&mut |batch| {
            batch.observe(&types, &mut evidence);
            Ok(())
        })?);
        let conventions = match evidence.settle(format) {
            Ok(conventions) => conventions,
            Err(question) => return Ok(Some(question)),
        };
        read(&mut |batch| self.rows(batch, &types, conventions)).map(|_| None)
    }

    /// What is no value stays as it is written, for the loader to refuse.
    fn rows(&mut self, batch: &Batch<'_>, types: &[(usize, FieldType)], conventions: Conventions) -> Result<()> {
        for row in &batch.rows {
            if let Some(flaw) = &row.flaw {
                self.unreadable(row.line, flaw.message.clone())?;
                continue;
            }
            let value = |&(column, of): &(usize, FieldType)| {
                let text = batch.layout.text(batch.cells(row).get(column)?, of)?;
                Some(conventions.respell(of, text).unwrap_or(text.into()))
            };
            self.loader.row(row.line, types.iter().map(value).collect::<Vec<_>>().iter().map(Option::as_deref))?;
        }
        Ok(())
    }

    /// Starts on rows with these headings, and returns the column of each. Notes which columns are absent or unknown.
    fn begin(
        &mut self,
        position: usize,
        headings: &[String],
        source: Option<String>,
    ) -> Result<Vec<Option<Column<'a>>>> {
        let (sandbox, table) = (self.sandbox, self.sandbox.label(position));
        let columns: Vec<_> = headings.iter().map(|heading| sandbox.column_like(position, heading)).collect();
        let names: Vec<&str> = columns.iter().flatten().map(|column| column.name()).collect();
        if let Some((_, twice)) = names.iter().enumerate().find(|&(index, name)| names[..index].contains(name)) {
            return Err(format!("Two columns are both for {twice}. Rename or remove one.").into());
        }
        let is_virtual = |heading: &str| sandbox.database.table(position).field_like(heading).is_some();
        let unknown =
            headings.iter().zip(&columns).filter(|(heading, column)| column.is_none() && !is_virtual(heading));
        let unknown: Vec<&str> =
            unknown.map(|(heading, _)| if heading.is_empty() { "a column with no heading" } else { heading }).collect();
        let absent: Vec<&str> =
            sandbox.columns(position).map(Column::name).filter(|name| !names.contains(name)).collect();
        self.notes.extend(
            (!unknown.is_empty()).then(|| format!("Left out, as no field of {table}: {}.", listed(&unknown, "and"))),
        );
        self.notes.extend(
            (!absent.is_empty()).then(|| format!("The rows for {table} come without {}.", listed(&absent, "and"))),
        );
        self.loader.begin(source, position, &names);
        Ok(columns)
    }

    fn unreadable(&mut self, line: u64, message: String) -> Result<()> {
        self.loader.count(line, vec![Refusal::of(schemawright_core::report::Rule::Syntax, "", message)])
    }
}
