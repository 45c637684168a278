//! Tables as DBML.

use std::collections::HashSet;

use indexmap::IndexMap;
use schemawright_core::diagnostic::Noted;
use schemawright_core::literal::Literal;
use schemawright_core::payload::Names;
use schemawright_core::sql::Dialect;
use schemawright_core::table::{Action, Counter, Field, FieldType, Relation, Store, Table, name_in_expression};

use crate::losses::Losses;
use crate::sql;

/// The tables must have no errors.
pub fn export(project_name: &str, tables: &[Table]) -> Noted<String> {
    let shared = tables.first().map(|it| it.dialect).filter(|&first| tables.iter().all(|it| it.dialect == first));
    let mut writer = Writer { dialect: shared.unwrap_or_default(), ..Writer::default() };
    // Of a table and its twin in another store, the relational one is written.
    for table in tables {
        let known = writer.tables.entry((&table.schema, &table.name)).or_insert(table);
        *known = if table.store == Store::Relational { table } else { known };
    }
    let name = quoted(if project_name.is_empty() { "Tables" } else { project_name });
    let (mut parts, mut notes) =
        (vec![format!("Project {name} {{\n  database_type: {}\n}}\n", text(writer.dialect.label()))], Vec::new());
    for table in tables {
        if std::ptr::eq(writer.tables[&(&*table.schema, &*table.name)], table) {
            parts.push(writer.table(table));
            parts.append(&mut writer.enumerations);
        } else {
            writer.losses.add("", format!("The one in {} is left out, since DBML has no stores.", table.store.label()));
        }
        notes.extend(std::mem::take(&mut writer.losses).notes(table.full_name()));
    }
    parts.extend((!writer.references.is_empty()).then_some(writer.references));
    Noted { value: parts.join("\n"), notes }
}

#[derive(Default)]
struct Writer<'a> {
    dialect: Dialect,
    tables: IndexMap<(&'a str, &'a str), &'a Table>,
    enumerations: Vec<String>,
    enumeration_names: Names,
    references: String,
    /// The ends of each reference, in order. DBML takes no two between the same columns.
    joined: HashSet<[String; 2]>,
    losses: Losses,
}

impl Writer<'_> {
    fn table(&mut self, table: &Table) -> String {
        let mut lines: Vec<String> = table.fields.iter().map(|field| self.column(table, field)).collect();
        let index = |fields: &[String], kind: Option<&str>, name: &str| {
            format!("{}{}", columns(fields), settings([kind.map(str::to_owned), setting("name", name)]))
        };
        let primary = (table.primary_key.len() > 1).then(|| index(&table.primary_key, Some("pk"), ""));
        let unique = table.unique_keys.iter().map(|key| index(&key.fields, Some("unique"), &key.name));
        let others = table
            .indexes
            .iter()
            .map(|it| index(&it.fields, (it.unique && it.condition.is_empty()).then_some("unique"), &it.name));
        lines.extend(block("indexes", primary.into_iter().chain(unique).chain(others)));
        let checks = table
            .checks
            .iter()
            .filter_map(|it| Some(self.code(&it.name, &it.expression)? + &settings([setting("name", &it.name)])));
        lines.extend(block("checks", checks));
        lines.extend(setting("Note", &table.description));
        table.relations.iter().for_each(|relation| self.reference(table, relation));

        let has_behaviour = table.logical_delete.is_some() || table.version.is_some() || table.record_changed.is_some();
        self.losses.add_those("", [
            (table.indexes.iter().any(|it| !it.descending.is_empty()), "DBML has no descending indexes."),
            (table.indexes.iter().any(|it| !it.condition.is_empty()), "DBML has no partial indexes, so these cover all rows and are not unique."),
            (has_behaviour, "DBML has no logical deletes, versions or change marks."),
            (table.store != Store::Relational || table.sync.is_some() || table.scheduled_export.is_some(), "DBML has no stores, mirroring or scheduled exports."),
            (table.dialect != self.dialect, "The tables differ in dialect, so this has standard types, and its expressions as they are written."),
        ]);
        block(&format!("Table {}", table_name(table)), lines.into_iter()).join("\n") + "\n"
    }

    fn column(&mut self, table: &Table, field: &Field) -> String {
        let values: Vec<String> = field.allowed_values.iter().map(|it| it.as_str().to_owned()).collect();
        let is_enumeration = !values.is_empty()
            && field.field_type == FieldType::holding(&values)
            && values.iter().all(|it| !it.is_empty())
            && values.iter().collect::<HashSet<_>>().len() == values.len();
        let type_name = if is_enumeration {
            let name = self.enumeration_names.take(&format!("{}_{}", table.name, field.name).replace('.', "_"));
            self.enumerations
                .push(block(&format!("Enum {}", quoted(&name)), values.iter().map(|it| quoted(it))).join("\n") + "\n");
            name
        } else {
            sql::column_type(&if table.dialect == self.dialect { field.clone() } else { field.plain() }, self.dialect)
        };
        let listing = (!is_enumeration && !values.is_empty()).then(|| {
            let values: Vec<String> =
                values.iter().map(|it| sql::constant(field.field_type, it, table.dialect)).collect();
            format!("{} IN ({})", name_in_expression(&field.name, table.dialect), values.join(", "))
        });
        let expression = if field.uuid { "uuid()" } else { &field.default_expression };
        let default = match &field.default {
            Some(Literal::Text(default)) => Some(text(default)),
            Some(other) => Some(other.as_str().to_owned()),
            None => (!expression.is_empty()).then(|| self.code(&field.name, expression)).flatten(),
        };
        let word = |applies: bool, word: &str| applies.then(|| word.to_owned());
        let settings = settings([
            word(table.primary_key == [field.name.as_str()], "pk"),
            word(field.counter.is_some(), "increment"),
            word(table.is_mandatory(&field.name), "not null"),
            default.map(|it| format!("default: {it}")),
            listing.and_then(|it| self.code(&field.name, &it)).map(|it| format!("check: {it}")),
            setting("note", &field.description),
        ]);
        self.losses.add_those(
            &field.name,
            [
                (
                    field.counter.as_ref().is_some_and(|it| *it != Counter::default()),
                    "A counter is a plain increment in DBML.",
                ),
                (field.is_virtual(), "A virtual field is a plain column in DBML."),
                (
                    field.stamp_on_update || field.file_identifier || field.translation.is_some(),
                    "DBML has no stamps on update, file identifiers or translations.",
                ),
            ],
        );
        format!("{} {}{settings}", quoted(&field.name), plain_or_quoted(&type_name))
    }

    fn reference(&mut self, table: &Table, relation: &Relation) {
        let (name, subject) = (relation.target(table), relation.from.join(" + "));
        let Some(target) =
            self.tables.get(&(name.schema, name.name)).filter(|it| relation.to.iter().all(|to| it.field(to).is_some()))
        else {
            return self.losses.add(&subject, format!("The relation to {name} is left out, as that table is."));
        };
        let ends = [(table, &relation.from), (target, &relation.to)];
        let mut sorted = ends.map(|(table, fields)| {
            format!("{}{:?}", table_name(table), fields.iter().collect::<std::collections::BTreeSet<_>>())
        });
        sorted.sort();
        if sorted[0] == sorted[1] || !self.joined.insert(sorted) {
            return self.losses.add(&subject, "DBML takes only one reference between the same columns.");
        }
        let [from, to] = ends.map(|(table, fields)| format!("{}.{}", table_name(table), columns(fields)));
        let action =
            |key: &str, action: Action| (action != Action::NoAction).then(|| format!("{key}: {}", action.words()));
        let settings = settings([
            action("delete", relation.on_delete),
            action("update", relation.on_update),
            (!relation.enforced).then(|| "inactive".to_owned()),
        ]);
        let name = if relation.name.is_empty() { String::new() } else { format!(" {}", quoted(&relation.name)) };
        let ends =
            if table.multiplicity(&relation.from).0 { format!("{to} - {from}") } else { format!("{from} > {to}") };
        self.references.extend(["Ref", &name, ": ", &ends, &settings, "\n"]);
    }

    fn code(&mut self, subject: &str, expression: &str) -> Option<String> {
        let is_writable = !expression.contains('`');
        self.losses.add_those(
            subject,
            [(!is_writable, "An expression with a backtick is left out, since DBML cannot hold one.")],
        );
        is_writable.then(|| format!("`{expression}`"))
    }
}

/// Nothing without lines.
fn block(head: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let lines: Vec<String> = lines.map(|line| format!("  {line}")).collect();
    if lines.is_empty() { lines } else { [vec![format!("{head} {{")], lines, vec!["}".to_owned()]].concat() }
}

fn settings<const N: usize>(settings: [Option<String>; N]) -> String {
    let settings: Vec<String> = settings.into_iter().flatten().collect();
    if settings.is_empty() { String::new() } else { format!(" [{}]", settings.join(", ")) }
}

fn setting(key: &str, value: &str) -> Option<String> {
    (!value.is_empty()).then(|| format!("{key}: {}", text(value)))
}

fn table_name(table: &Table) -> String {
    if table.schema.is_empty() {
        quoted(&table.name)
    } else {
        format!("{}.{}", quoted(&table.schema), quoted(&table.name))
    }
}

fn columns(fields: &[String]) -> String {
    match fields {
        [only] => quoted(only),
        _ => format!("({})", fields.iter().map(|it| quoted(it)).collect::<Vec<_>>().join(", ")),
    }
}

fn plain_or_quoted(type_name: &str) -> String {
    let (name, sizes) = type_name.split_once('(').unwrap_or((type_name, ")"));
    let is_plain = name.chars().all(|it| it.is_ascii_alphabetic() || it == '_')
        && sizes.trim_start_matches(|it: char| it.is_ascii_digit() || it == ',') == ")";
    if is_plain { type_name.to_owned() } else { quoted(type_name) }
}

fn quoted(name: &str) -> String {
    between('"', name)
}

fn text(text: &str) -> String {
    between('\'', text)
}

fn between(quote: char, text: &str) -> String {
    let escaped =
        text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n").replace('\r', "\\r");
    format!("{quote}{escaped}{quote}")
}
