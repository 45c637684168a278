//! Documents to the rows that they were made of.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::documents::PROBLEM_LIMIT;
use super::{Member, Plan, Shape, TYPE_KEY};
use crate::path::Path;
use crate::sheet::Sheet;
use crate::table::{Table, TableName};
use crate::wording::quoted;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reversed {
    /// By their names, with the columns that the documents give.
    pub tables: Vec<(String, Sheet)>,
    /// A sentence on each of the first documents that are left out, or that contradict another.
    pub problems: Vec<String>,
}

/// The values that are known, by their columns.
type Row = BTreeMap<usize, Option<String>>;
type Found<'a> = Vec<(&'a Table, Row)>;

impl<'a> Plan<'a> {
    /// `text` has documents, alone or as `{"key": …, "document": …}`, one after the other or in arrays.
    pub fn reverse(&self, text: &str) -> Reversed {
        let (mut tables, mut problems) =
            (IndexMap::<TableName<'a>, (&Table, IndexMap<Result<Row, usize>, Row>)>::new(), Vec::new());
        let values = serde_json::Deserializer::from_str(text).into_iter::<Value>().flat_map(|value| match value {
            Ok(Value::Array(values)) => values.into_iter().map(Ok).collect(),
            other => vec![other.map_err(|error| format!("it is not JSON ({error}), so nothing after it is read"))],
        });
        for (number, value) in (1..).zip(values) {
            let found = value.and_then(|value| self.rows_of(&value));
            let found = found
                .map_err(|why| problems.push(format!("Document {number} is left out: {why}.")))
                .unwrap_or_default();
            for (table, row) in found {
                let rows = &mut tables.entry(table.full_name()).or_insert_with(|| (table, IndexMap::new())).1;
                // A row that does not show its key is like no other.
                let known = rows.entry(key_of(table, &row).ok_or(rows.len())).or_default();
                for (column, value) in row {
                    if *known.entry(column).or_insert_with(|| value.clone()) != value {
                        let name = &table.columns()[column].name;
                        problems.push(format!(
                            "Document {number} has another {name} for a row of {} than an earlier one, which counts.",
                            table.name
                        ));
                    }
                }
            }
        }
        problems.truncate(PROBLEM_LIMIT);
        Reversed {
            tables: tables.into_iter().map(|(name, (table, rows))| (name.to_string(), sheet(table, &rows))).collect(),
            problems,
        }
    }

    fn rows_of(&self, value: &Value) -> Result<Found<'a>, String> {
        let (key, document) = match (&value["key"], value.get("document")) {
            (Value::String(key), Some(document)) if value.get(TYPE_KEY).is_none() => (Some(key), document),
            _ => (None, value),
        };
        let object = document.as_object().ok_or("it is not an object")?;
        if object.get(TYPE_KEY).is_some_and(|own| own != self.document_type) {
            return Err(format!("its type is not {}", quoted(self.document_type)));
        }
        let mut found = Vec::new();
        refuse_unknown(&self.root, object, &[TYPE_KEY], &Path::default())?;
        unfold(
            &self.root,
            object,
            key.and_then(|key| self.in_key(key)).unwrap_or_default(),
            &Path::default(),
            &mut found,
        )?;
        Ok(found)
    }

    /// The columns that a key was made of, if it can be split in one way only.
    fn in_key(&self, key: &str) -> Option<Row> {
        let rest =
            if self.prefix.is_empty() { key } else { key.strip_prefix(self.prefix)?.strip_prefix(self.separator)? };
        let parts: Vec<&str> = if self.key.len() == 1 { vec![rest] } else { rest.split(self.separator).collect() };
        let value = |(&column, part): (&usize, &&str)| {
            Some((column, Some(self.root.columns[column].field_type.read(part).ok()?)))
        };
        (parts.len() == self.key.len()).then(|| self.key.iter().zip(&parts).map(value).collect())?
    }
}

/// Adds the member's row, of which `row` is known already, and those of its embeds. Returns where the row is in `found`.
fn unfold<'a>(
    member: &Member<'a>,
    object: &Map<String, Value>,
    mut row: Row,
    at: &Path,
    found: &mut Found<'a>,
) -> Result<usize, String> {
    for (column, key, value) in member.fields.iter().filter_map(|(column, key)| Some((*column, key, object.get(key)?)))
    {
        let text = (!value.is_null()).then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let read = text.map(|text| member.columns[column].field_type.read(&text)).transpose();
        let value = read.map_err(|misfit| format!("at {}, {}", at.join(&**key), misfit.message))?;
        if row.insert(column, value.clone()).is_some_and(|known| known != value) {
            return Err(format!("{} contradicts the key, or the row that it is embedded in", at.join(&**key)));
        }
    }
    let own = found.len();
    found.push((member.table, row));
    // Parents come first, since they may show columns that the children are joined on.
    let (arrays, single): (Vec<_>, Vec<_>) = member.embeds.iter().partition(|embed| embed.shape == Shape::Array);
    for embed in single.into_iter().chain(arrays) {
        for (at, object) in objects(embed, object, at)? {
            let joined = embed
                .on
                .iter()
                .filter_map(|&(inner, outer)| Some((inner, found[own].1.get(&outer)?.clone())))
                .collect();
            let inner = unfold(embed, object, joined, &at, found)?;
            for &(column, outer) in &embed.on {
                if let Some(value) = found[inner].1.get(&column).cloned() {
                    found[own].1.entry(outer).or_insert(value);
                }
            }
        }
    }
    Ok(own)
}

type Placed<'v> = Vec<(Path, &'v Map<String, Value>)>;

/// The objects that hold an embed's rows.
fn objects<'v>(embed: &Member<'_>, outer: &'v Map<String, Value>, at: &Path) -> Result<Placed<'v>, String> {
    if embed.shape == Shape::Flat {
        let is_shown = |key: &&str| {
            outer.get(*key).is_some_and(|value| !value.is_null() && value.as_array().is_none_or(|it| !it.is_empty()))
        };
        return Ok(keys(embed).iter().any(is_shown).then(|| (at.clone(), outer)).into_iter().collect());
    }
    let at = at.join(&*embed.name);
    let values = match (outer.get(&embed.name), embed.shape) {
        (None | Some(Value::Null), _) => Vec::new(),
        (Some(Value::Array(items)), Shape::Array) => {
            items.iter().enumerate().map(|(index, item)| (at.join(index), item)).collect()
        }
        (Some(_), Shape::Array) => return Err(format!("{at} is not an array")),
        (Some(value), _) => vec![(at, value)],
    };
    let object = |(at, value): (Path, &'v Value)| {
        let object = value.as_object().ok_or_else(|| format!("{at} is not an object"))?;
        refuse_unknown(embed, object, &[], &at).map(|()| (at, object))
    };
    values.into_iter().map(object).collect()
}

fn keys<'m>(member: &'m Member<'_>) -> Vec<&'m str> {
    let embedded = member.embeds.iter().flat_map(|it| if it.shape == Shape::Flat { keys(it) } else { vec![&*it.name] });
    member.fields.iter().map(|(_, key)| key.as_str()).chain(embedded).collect()
}

fn refuse_unknown(member: &Member<'_>, object: &Map<String, Value>, also: &[&str], at: &Path) -> Result<(), String> {
    let known = keys(member);
    let unknown = object.keys().find(|key| !known.contains(&key.as_str()) && !also.contains(&key.as_str()));
    unknown.map_or(Ok(()), |key| Err(format!("no column is for {}", at.join(&**key))))
}

fn key_of(table: &Table, row: &Row) -> Option<Row> {
    let (columns, names) = (table.columns(), Some(table.row_key()).filter(|key| !key.is_empty())?);
    let value = |name: &String| {
        columns.iter().position(|it| it.name == *name).and_then(|column| Some((column, row.get(&column)?.clone())))
    };
    names.iter().map(value).collect()
}

fn sheet(table: &Table, rows: &IndexMap<Result<Row, usize>, Row>) -> Sheet {
    let is_given = |(index, _): &(usize, _)| rows.values().any(|row| row.contains_key(index));
    let (indices, columns): (Vec<usize>, _) = table.columns().into_iter().enumerate().filter(is_given).unzip();
    Sheet {
        columns,
        rows: rows
            .values()
            .map(|row| indices.iter().map(|index| row.get(index).cloned().flatten()).collect())
            .collect(),
    }
}
