//! Between a tree of embedded tables and Gluesync's levels, each of which is the root or an array, with what is joined to it.

use schemawright_core::entity::{DEPTH_LIMIT, Mapping, Shape, Source};
use serde_json::{Value, json};

use super::{Object, Reader, kept, overlaid, take};

/// Under these, a table keeps the unknown keys of its level and of its join, and which of its columns were its `keys`.
const LEVEL: &str = "(level)";
const JOIN: &str = "(join)";
const KEYS: &str = "(keys)";

struct Placed {
    source: Source,
    alias: String,
    outer: usize,
    depth: usize,
}

pub(super) fn read(mut levels: Vec<Object>, entity: &str, reader: &mut Reader) -> Result<Source, String> {
    levels.sort_by_key(|level| level.get("level").and_then(Value::as_u64));
    let mut placed = Vec::<Placed>::new();
    for mut level in levels {
        let mut tables: Vec<Object> = take(&mut level, "tables")?;
        tables.sort_by_key(|table| table.get("fromTable") != Some(&Value::Bool(true)));
        level.shift_remove("level");
        for (index, mut rest) in tables.into_iter().enumerate() {
            let (name, alias): (String, _) = (take(&mut rest, "table")?, rest.get("alias").and_then(Value::as_str));
            let (schema, table) = name.rsplit_once('.').unwrap_or(("", &name));
            let (alias, mut source) = (
                alias.unwrap_or(table).to_owned(),
                Source { schema: schema.into(), table: table.into(), ..Source::default() },
            );
            let (keys, fields): (Option<Mapping>, Option<Mapping>) =
                (take(&mut rest, "keys")?, take(&mut rest, "fields")?);
            let is_renamed = |(column, key): &(&String, &String)| {
                fields.as_ref().and_then(|it| it.get(*column)).is_some_and(|it| it != *key)
            };
            if let Some((column, _)) = keys.iter().flatten().find(is_renamed) {
                return Err(format!("{name} has {column} under two names, but a column has one in a document."));
            }
            let key_names = keys.as_ref().map(|keys| json!(keys.keys().collect::<Vec<_>>()));
            source.mapping =
                [keys, fields].into_iter().flatten().reduce(|all, more| all.into_iter().chain(more).collect());
            let mut outer = 0;
            if !placed.is_empty() {
                let mut join = take(&mut rest, "join")?;
                (outer, source.on) = joined(&mut join, &alias, &placed).map_err(|why| format!("{name} {why}"))?;
                rest.extend((!join.is_empty()).then(|| (JOIN.to_owned(), join.into())));
                (source.shape, source.name) = match rest.get("tableType").and_then(Value::as_str) {
                    _ if index == 0 => (Shape::Array, take(&mut level, "name")?),
                    Some("NESTED") => (
                        Shape::Object,
                        take::<Option<_>>(&mut rest, "parentField")?.unwrap_or_else(|| table.to_owned()),
                    ),
                    _ => (Shape::Flat, String::new()),
                };
            }
            rest.extend((index == 0 && !level.is_empty()).then(|| (LEVEL.to_owned(), level.clone().into())));
            let mut rest = reader.keep(rest, &format!("{entity}.{alias}"));
            rest.extend(key_names.map(|names| (KEYS.to_owned(), names)));
            source.gluesync = Value::Object(rest).to_string();
            let depth = placed.get(outer).map_or(0, |outer| outer.depth + 1);
            if depth > DEPTH_LIMIT {
                return Err(format!("its tables are embedded past the limit of {DEPTH_LIMIT} levels."));
            }
            placed.push(Placed { source, alias, outer, depth });
        }
    }
    while let Some(Placed { source, outer, .. }) = placed.pop() {
        let Some(outer) = placed.get_mut(outer) else { return Ok(source) };
        outer.source.embeds.insert(0, source);
    }
    Err("its levels have no table.".to_owned())
}

/// The position of the table that it is joined to, and the columns.
fn joined(join: &mut Object, alias: &str, placed: &[Placed]) -> Result<(usize, Mapping), String> {
    let (with, conditions): (String, Vec<String>) = (take(join, "with")?, take(join, "on")?);
    let (mut outer, mut on) =
        (placed.iter().rposition(|it| full_name(&it.source).eq_ignore_ascii_case(&with)), Mapping::new());
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_$#".contains(it));
    let side = |side: &str| {
        let mut parts = side.trim().rsplit('.').map(|part| part.trim_matches(['"', '[', ']', '`']).to_owned());
        parts.next().filter(|column| is_name(column)).zip(parts.next().filter(|table| is_name(table)))
    };
    for condition in &conditions {
        let sides = condition
            .split_once('=')
            .and_then(|(left, right)| side(left).zip(side(right)))
            .filter(|_| condition.matches('=').count() == 1);
        let ((own, _), (theirs, table)) = match sides {
            Some((left, right)) if right.1.eq_ignore_ascii_case(alias) => (right, left),
            Some((left, right)) if left.1.eq_ignore_ascii_case(alias) => (left, right),
            _ => {
                return Err(format!(
                    "is joined on \"{condition}\", but only \"a.column = {alias}.column\" can be read."
                ));
            }
        };
        let named = placed.iter().rposition(|it| it.alias.eq_ignore_ascii_case(&table)).or(outer);
        if std::mem::replace(&mut outer, named) != named && !on.is_empty() {
            return Err("is joined to two tables, but can be embedded in only one.".to_owned());
        }
        on.insert(own, theirs);
    }
    Ok((outer.ok_or("is not joined to a table that comes before it.")?, on))
}

pub(super) fn write(root: &Source) -> Vec<Value> {
    let mut levels = Vec::new();
    Writer { levels: &mut levels, count: 0 }.table(root, None, 0);
    levels.sort_by_key(|level| level["level"].as_u64());
    levels
}

struct Writer<'a> {
    levels: &'a mut Vec<Value>,
    count: usize,
}

impl Writer<'_> {
    /// `outer` comes with its alias, and is in the level at `level`.
    fn table(&mut self, source: &Source, outer: Option<(&Source, &str)>, mut level: usize) {
        self.count += 1;
        let mut rest = kept(&source.gluesync);
        let (level_rest, join_rest) =
            (take(&mut rest, LEVEL).unwrap_or_default(), take(&mut rest, JOIN).unwrap_or_default());
        let key_names: Option<Vec<String>> = take(&mut rest, KEYS).unwrap_or_default();
        if source.gluesync.is_empty() {
            rest.insert("alias".to_owned(), format!("t{}", self.count).into());
        }
        let alias = rest.get("alias").and_then(Value::as_str).unwrap_or(&source.table).to_owned();
        let starts_level = outer.is_none() || source.shape == Shape::Array;
        if starts_level {
            let above = self.levels.get(level);
            let number = above.and_then(|above| above["level"].as_u64()).unwrap_or(0) + 1;
            if let Some(above) = above.filter(|_| number > 2 && source.gluesync.is_empty()) {
                rest.insert("superLevelName".to_owned(), above["name"].clone());
            }
            level = self.levels.len();
            self.levels.push(overlaid(level_rest, json!({ "level": number, "name": source.name, "tables": [] })));
        }
        let is_nested = !starts_level && source.shape == Shape::Object;
        let was_nested = rest.get("tableType").is_some_and(|written| written == "NESTED");
        let table_type = is_nested
            .then_some("NESTED")
            .or((!starts_level && (was_nested || source.gluesync.is_empty())).then_some("FLATTENED"));
        let part = |are_keys: bool| {
            let is_key = |column: &String| key_names.iter().flatten().any(|name| name == column);
            let part: Mapping =
                source.mapping.clone()?.into_iter().filter(|(column, _)| is_key(column) == are_keys).collect();
            (!are_keys || key_names.is_some()).then_some(part)
        };
        let join = outer.map(|(outer, outer_alias)| {
            let on: Vec<_> =
                source.on.iter().map(|(own, theirs)| format!("{outer_alias}.{theirs} = {alias}.{own}")).collect();
            overlaid(join_rest, json!({ "with": full_name(outer), "on": on }))
        });
        let known = json!({
            "table": full_name(source), "fromTable": (starts_level || rest.contains_key("fromTable")).then_some(starts_level), "tableType": table_type,
            "parentField": is_nested.then_some(&source.name), "keys": part(true), "fields": part(false), "join": join,
        });
        if let Some(tables) = self.levels[level]["tables"].as_array_mut() {
            tables.push(overlaid(rest, known));
        }
        source.embeds.iter().for_each(|embed| self.table(embed, Some((source, &alias)), level));
    }
}

fn full_name(source: &Source) -> String {
    if source.schema.is_empty() { source.table.clone() } else { format!("{}.{}", source.schema, source.table) }
}
