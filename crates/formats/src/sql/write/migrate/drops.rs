//! Drops constraints, indexes and triggers. One that the engine has named is looked up in its catalogue, by its columns.

use std::collections::BTreeSet;

use schemawright_core::sql::Dialect::{self, Mysql, Postgres};

use crate::sql::write::constraints::{Class, Constraint};
use crate::sql::write::create::Creator;

/// All that a lookup can tell of a rule. MySQL does not list the columns of a check.
pub(super) fn look(rule: &Constraint, dialect: Dialect) -> (Class, BTreeSet<String>) {
    (rule.class, rule.columns.iter().filter(|_| dialect != Mysql || rule.class != Class::Check).cloned().collect())
}

pub(super) fn trigger(table: Creator<'_>) -> Option<String> {
    let (schema, name) = &table.fitted.name;
    let name = table.spelling.qualified(schema, &format!("{name}_version"));
    let statement = if table.spelling.dialect == Postgres {
        format!("DROP FUNCTION {name}() CASCADE")
    } else {
        format!("DROP TRIGGER {name}")
    };
    (!table.version_trigger().is_empty()).then_some(statement)
}

pub(super) fn rule(table: Creator<'_>, rule: &Constraint) -> Vec<String> {
    let (spelling, name) = (table.spelling, table.spelling.identifier(&rule.name));
    let drop = |what: &str| format!("ALTER TABLE {} DROP {what}", table.name());
    let own = match (spelling.dialect, rule.class) {
        (Mysql, Class::PrimaryKey) => drop("PRIMARY KEY"),
        (Mysql, _) if rule.name.is_empty() => in_mysql(table, rule, rule.class),
        (_, _) if rule.name.is_empty() => in_postgres(table, rule),
        (Mysql, Class::ForeignKey) => drop(&format!("FOREIGN KEY {name}")),
        (Mysql, Class::Unique | Class::Index) => drop(&format!("INDEX {name}")),
        (_, Class::Index) => format!("DROP INDEX {}", spelling.qualified(&table.fitted.name.0, &rule.name)),
        _ => drop(&format!("CONSTRAINT {name}")),
    };
    // MySQL makes an index for a foreign key, and leaves it behind.
    let index =
        (spelling.dialect == Mysql && rule.class == Class::ForeignKey).then(|| in_mysql(table, rule, Class::Index));
    [own].into_iter().chain(index).collect()
}

fn in_postgres(table: Creator<'_>, rule: &Constraint) -> String {
    let (spelling, name) = (table.spelling, table.spelling.text(&table.name()));
    let columns: Vec<String> = look(rule, Postgres).1.iter().map(|it| spelling.text(&spelling.allowed(it))).collect();
    let wanted = format!(
        "ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = {name}::regclass AND attname = ANY (ARRAY[{}]::name[]))",
        columns.join(", ")
    );
    let statements = if rule.class == Class::Index {
        // An index depends on the columns of its condition too, and one that belongs to a constraint on none.
        format!(
            "SELECT 'DROP INDEX ' || indexrelid::regclass FROM pg_index, LATERAL (SELECT array_agg(refobjsubid::smallint) AS own FROM pg_depend\n    WHERE classid = 'pg_class'::regclass AND objid = indexrelid AND refobjsubid > 0) used, LATERAL (SELECT {wanted} AS wanted) it\n    WHERE indrelid = {name}::regclass"
        )
    } else {
        let letter = match rule.class {
            Class::PrimaryKey => 'p',
            Class::Check => 'c',
            Class::ForeignKey => 'f',
            _ => 'u',
        };
        format!(
            "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint,\n    LATERAL (SELECT coalesce(conkey, '{{}}') AS own, {wanted} AS wanted) it\n    WHERE conrelid = {name}::regclass AND contype = '{letter}'"
        )
    };
    let body = format!(
        "\nDECLARE step text; BEGIN\n  FOR step IN {statements} AND own @> wanted AND own <@ wanted\n  LOOP EXECUTE step; END LOOP;\nEND "
    );
    let tag = (0..u32::MAX)
        .map(|number| format!("$drop{}$", "_".repeat(number as usize)))
        .find(|tag| !body.contains(tag))
        .unwrap_or_default();
    format!("DO {tag}{body}{tag}")
}

fn in_mysql(table: Creator<'_>, rule: &Constraint, class: Class) -> String {
    let (spelling, (schema, name)) = (table.spelling, &table.fitted.name);
    let text = |name: &str| spelling.text(&spelling.allowed(name));
    let own = format!(
        "table_schema = {} AND table_name = {}",
        if schema.is_empty() { "DATABASE()".to_owned() } else { text(schema) },
        text(name)
    );
    let columns = spelling.text(&rule.columns.iter().map(|it| spelling.allowed(it)).collect::<Vec<_>>().join(","));
    let modelled = table
        .fitted
        .table
        .indexes
        .iter()
        .map(|it| text(&it.name))
        .chain(["'PRIMARY'".to_owned()])
        .collect::<Vec<_>>()
        .join(", ");
    let (what, names) = match class {
        Class::Check => (
            "CHECK",
            format!(
                "SELECT constraint_name AS name FROM information_schema.table_constraints\n  WHERE {own} AND constraint_type = 'CHECK' AND constraint_name REGEXP '_chk_[0-9]+$'"
            ),
        ),
        Class::ForeignKey => (
            "FOREIGN KEY",
            format!(
                "SELECT constraint_name AS name FROM information_schema.key_column_usage\n  WHERE {own} AND referenced_table_name IS NOT NULL GROUP BY name HAVING GROUP_CONCAT(column_name ORDER BY ordinal_position) = {columns}"
            ),
        ),
        _ => {
            // An index that another foreign key leans on has to stay.
            let needed = format!(
                "EXISTS (SELECT 1 FROM information_schema.key_column_usage WHERE {own} AND referenced_table_name IS NOT NULL AND ordinal_position = 1 AND column_name = {})",
                text(&rule.columns[0])
            );
            let is_free = if class == Class::Index { format!("\n  AND NOT {needed}") } else { String::new() };
            let is_plain = u8::from(class != Class::Unique);
            (
                "INDEX",
                format!(
                    "SELECT index_name AS name FROM information_schema.statistics\n  WHERE {own} AND non_unique = {is_plain} AND index_name NOT IN ({modelled}){is_free}\n  GROUP BY name HAVING GROUP_CONCAT(column_name ORDER BY seq_in_index) = {columns}"
                ),
            )
        }
    };
    let alter = spelling.text(&format!("ALTER TABLE {} ", table.name()));
    format!(
        "SET @step = (SELECT COALESCE(CONCAT({alter}, GROUP_CONCAT('DROP {what} `', REPLACE(name, '`', '``'), '`')), 'DO 0') FROM (\n  {names}) found);\nPREPARE step FROM @step;\nEXECUTE step"
    )
}
