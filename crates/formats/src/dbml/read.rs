//! The tables of a DBML file. Their types and expressions are SQL, and the SQL reader settles them.

use std::collections::HashMap;

use schemawright_core::literal::Literal;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Check, Counter, Field, FieldType, Index, Key, Table};
use schemawright_core::wording::excerpt;

use super::relations::Reference;
use super::syntax::{self, Kind, Line, Word, path, spelling};
use crate::remark::Outcome;
use crate::sql::{self, Import, qualified};

/// A schema and a name.
pub(super) type Name = (String, String);

/// Without a `dialect`, it is that of the project, or else told from the types.
pub fn import(text: &str, dialect: Option<Dialect>) -> Import {
    let (lines, fault) = syntax::read(text);
    let dialect = dialect.or_else(|| declared_dialect(&lines)).unwrap_or_else(|| sql::detect(&sql_in(&lines)));
    let named = |keyword: &'static str| {
        lines
            .iter()
            .filter(move |line| line.starts_with(keyword))
            .map(|line| (qualified(path(&line.words[1..]).0), line))
    };
    let mut reader = Reader {
        sql: sql::Reader::new(dialect),
        dialect,
        enumerations: named("enum").collect(),
        partials: named("tablepartial").collect(),
        tables: Vec::new(),
        positions: HashMap::new(),
        references: Vec::new(),
    };
    for line in &lines {
        reader.sql.at = line.at;
        reader.element(line);
    }
    if let Some((at, why)) = fault {
        reader.sql.at = at;
        reader.sql.remark(Outcome::Unreadable, format!("{why}, so the rest of the file is not read"));
    }
    reader.relate();
    reader.tables.into_iter().for_each(|(table, at)| reader.sql.add_table(table, at));
    reader.sql.finish(text)
}

fn declared_dialect(lines: &[Line<'_>]) -> Option<Dialect> {
    let mut settings =
        lines.iter().filter(|line| line.starts_with("project")).flat_map(|line| line.parts().2).map(Line::setting);
    let written = spelling(settings.find(|(key, _)| key == "database_type")?.1).to_lowercase().replace(' ', "");
    let others = [("mariadb", Dialect::Mysql), ("mssql", Dialect::Sqlserver), ("standardsql", Dialect::Standard)];
    let known = Dialect::ENGINES.into_iter().find(|it| it.label().to_lowercase().replace(' ', "") == written);
    known.or(written.parse().ok()).or(others.into_iter().find(|(name, _)| *name == written).map(|(_, it)| it))
}

/// The types and expressions of the tables.
fn sql_in(lines: &[Line<'_>]) -> String {
    let mut found = String::new();
    for line in lines.iter().filter(|line| line.starts_with("table")).flat_map(|line| line.parts().2) {
        let (words, settings, block) = line.parts();
        let code = settings.iter().chain(block).flat_map(|it| &it.words).filter(|it| matches!(it.kind, Kind::Code(_)));
        let is_column = !words.iter().any(|it| it.is(":"));
        for words in code.map(std::slice::from_ref).chain(words.get(1..).filter(|_| is_column)) {
            found.extend([&spelling(words), ", "]);
        }
    }
    found
}

pub(super) struct Reader<'l, 'a> {
    pub sql: sql::Reader,
    dialect: Dialect,
    enumerations: HashMap<Name, &'l Line<'a>>,
    partials: HashMap<Name, &'l Line<'a>>,
    pub tables: Vec<(Table, usize)>,
    /// By their names and their aliases.
    pub positions: HashMap<Name, usize>,
    pub references: Vec<Reference<'l, 'a>>,
}

impl<'l, 'a> Reader<'l, 'a> {
    fn element(&mut self, line: &'l Line<'a>) {
        let (words, settings, block) = line.parts();
        match &*line.words[0].source.to_lowercase() {
            "table" => self.table(&words[1..], settings, block),
            "ref" => self.reference(line),
            "enum" if block.iter().any(|value| !value.parts().1.is_empty()) => {
                self.sql.skip("Notes on the values of an enum");
            }
            "project" if block.iter().any(|it| it.starts_with("note")) => self.sql.skip("The project's note"),
            "enum" | "project" | "tablepartial" => {}
            "tablegroup" => self.sql.skip("Table groups"),
            "note" => self.sql.skip("Sticky notes"),
            "records" => self.sql.skip("Records"),
            _ if !block.is_empty() => self.sql.skip(excerpt(&spelling(words))),
            _ => self.unreadable(words, "a table, an enum or a reference"),
        }
    }

    pub fn unreadable(&mut self, words: &[Word<'_>], expected: &str) {
        self.sql.remark(Outcome::Unreadable, format!("{}: expected {expected}", excerpt(&spelling(words))));
    }

    fn table(&mut self, words: &[Word<'_>], settings: &'l [Line<'a>], block: &'l [Line<'a>]) {
        let (at, (names, rest)) = (self.sql.at, path(words));
        let name = qualified(names);
        if name.1.is_empty() || self.positions.contains_key(&name) {
            return self.unreadable(words, "a name that no other table has");
        }
        let mut table = Table { schema: name.0.clone(), dialect: self.dialect, ..Table::new(&name.1) };
        let alias = rest.get(1).and_then(Word::name).map(|alias| (String::new(), alias.to_owned()));
        self.positions.extend([name].into_iter().chain(alias).map(|name| (name, self.tables.len())));
        for line in settings.iter().chain(self.with_partials(block)) {
            self.sql.at = line.at;
            let ((key, value), (words, _, inner)) = (line.setting(), line.parts());
            match &*key {
                "note" => table.description = spelling(value),
                "indexes" => inner.iter().for_each(|index| self.index(&mut table, index)),
                "checks" => table.checks.extend(
                    inner
                        .iter()
                        .map(|check| Check { name: name_in(check.parts().1), expression: spelling(check.parts().0) }),
                ),
                _ if line.starts_with("records") && !inner.is_empty() => self.sql.skip("Records"),
                _ if words.iter().any(|it| it.is(":")) => self.sql.skip(format!("The setting {key}")),
                _ => self.column(&mut table, line),
            }
        }
        self.tables.push((table, at));
    }

    /// Each `~name` stands for the lines of that partial. Of two columns with one name, the table's own or else the later counts.
    fn with_partials(&mut self, block: &'l [Line<'a>]) -> Vec<&'l Line<'a>> {
        let is_column = |line: &Line<'_>, name: Option<&str>| line.parts().2.is_empty() && line.words[0].name() == name;
        let mut lines: Vec<&Line<'_>> = Vec::new();
        for line in block {
            if !line.starts_with("~") {
                lines.push(line);
            } else if let Some(partial) = self.partials.get(&qualified(path(&line.words[1..]).0)) {
                for new in
                    partial.parts().2.iter().filter(|new| !block.iter().any(|own| is_column(own, new.words[0].name())))
                {
                    lines.retain(|old| !is_column(old, new.words[0].name()));
                    lines.push(new);
                }
            } else {
                self.sql.at = line.at;
                self.unreadable(&line.words, "the name of a partial");
            }
        }
        lines
    }

    fn column(&mut self, table: &mut Table, line: &'l Line<'a>) {
        let (words, settings, _) = line.parts();
        // `pk` and `unique` may also stand without brackets.
        let end = words.iter().rposition(|it| !it.is("pk") && !it.is("unique")).map_or(0, |last| last + 1);
        let (Some(name), Some(written @ [_, ..])) = (words.first().and_then(Word::name), words.get(1..end)) else {
            return self.unreadable(&line.words, "a column's name and its type");
        };
        let (mut field, own) = (Field::new(name, FieldType::Text), || vec![name.to_owned()]);
        self.column_type(table, &mut field, written);
        let bare = words[end..].iter().map(|it| (it.source.to_lowercase(), &[][..]));
        for (key, value) in bare.chain(settings.iter().map(Line::setting)) {
            match (&*key, value) {
                ("pk" | "primary key", _) => table.primary_key.extend(own()),
                ("unique", _) => table.unique_keys.push(Key { name: String::new(), fields: own() }),
                ("not null", _) => field.mandatory = true,
                ("null", _) => {}
                ("increment", _) => (field.counter, field.mandatory) = (Some(Counter::default()), true),
                ("note", _) => field.description = spelling(value),
                ("check", _) => table.checks.push(Check { name: String::new(), expression: spelling(value) }),
                ("default", [Word { kind: Kind::Text(text) | Kind::Quoted(text), .. }]) => {
                    field.default = Some(field.field_type.literal(text));
                }
                ("default", _) if !field.allowed_values.is_empty() && path(value).0.len() > 1 => {
                    field.default = path(value).0.pop().map(Literal::Text);
                }
                ("default", _) => self.sql.read_default(&mut field, &spelling(value)),
                ("ref", _) => self.inline_reference(table, name, value),
                _ => self.sql.skip(format!("The setting {key}")),
            }
        }
        table.fields.push(field);
    }

    fn column_type(&mut self, table: &mut Table, field: &mut Field, written: &[Word<'_>]) {
        let (names, rest) = path(written);
        let dotted = names.iter().flat_map(|name| name.split('.')).map(str::to_owned).collect();
        let enumeration = [names, dotted].into_iter().find_map(|it| self.enumerations.get(&qualified(it)));
        let Some(enumeration) = enumeration.filter(|_| rest.is_empty()) else {
            return self.sql.read_type(table, field, &spelling(written));
        };
        if spelling(written) != format!("{}_{}", table.name, field.name).replace('.', "_") {
            self.sql.approximate(format!("The enum {} is written out as allowed values", spelling(written)));
        }
        let values: Vec<String> = enumeration.parts().2.iter().map(|value| spelling(value.parts().0)).collect();
        (field.field_type, field.allowed_values) =
            (FieldType::holding(&values), values.into_iter().map(Literal::Text).collect());
    }

    fn index(&mut self, table: &mut Table, line: &Line<'_>) {
        self.sql.at = line.at;
        let (words, settings, _) = line.parts();
        let has = |keyword: &str| settings.iter().any(|it| it.setting().0 == keyword);
        let Some(fields) = columns(words) else {
            return self.sql.skip(if has("unique") {
                "Unique indexes on expressions"
            } else {
                "Indexes on expressions"
            });
        };
        for (key, _) in settings
            .iter()
            .map(Line::setting)
            .filter(|(key, _)| !["pk", "primary key", "unique", "name"].contains(&&**key))
        {
            self.sql.skip(format!("The {key} of an index"));
        }
        if has("pk") || has("primary key") {
            table.primary_key = fields;
        } else if has("unique") {
            table.unique_keys.push(Key { name: name_in(settings), fields });
        } else {
            table.indexes.push(Index { name: name_in(settings), fields, ..Index::default() });
        }
    }
}

/// The names of `a` or `(a, b)`.
pub(super) fn columns(words: &[Word<'_>]) -> Option<Vec<String>> {
    let name = |words: &[Word<'_>]| if let [only] = words { only.name().map(str::to_owned) } else { None };
    match words {
        [Word { kind: Kind::Round(parts), .. }] => parts.iter().map(|part| name(&part.words)).collect(),
        _ => Some(vec![name(words)?]),
    }
}

fn name_in(settings: &[Line<'_>]) -> String {
    settings.iter().map(Line::setting).find(|(key, _)| key == "name").map_or_default(|(_, value)| spelling(value))
}
