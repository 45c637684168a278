//! Logical validation: each rule as a query into the table of violations, then the verdict, and the rows that pass.

use schemawright_core::report::Rule;
use schemawright_core::staging::delivery::plan::{KeyTest, Test};
use schemawright_core::staging::warehouse::{ID, Layer, Object, ROW, VALID_FROM, VALID_TO};
use schemawright_core::staging::{Action, BusinessField};
use schemawright_core::table::{Field, FieldType};

use super::rows::{self, CANNOT_PASS, IS_FILTERED, IS_PLACED};
use super::{CHECKED, Engine, Entity, JUDGED, Sql, Warehouse};

const VIOLATIONS: &str = "violations";
const COUNTS: &str = "rule_counts";
pub(super) const NAMES: [&str; 2] = [VIOLATIONS, COUNTS];
const COLUMNS: &str = "delivery, entity, row_number, rule, path, found, item, action, threshold";

impl Warehouse<'_> {
    fn violations(&self) -> String {
        self.name(Layer::Validation, VIOLATIONS)
    }

    pub(super) fn checked(&self, entity: &Entity<'_>) -> String {
        self.own(entity, Layer::Validation, CHECKED)
    }

    pub(super) fn create_validation(&self, sql: &mut Sql) {
        let column = |name| {
            Field::new(
                name,
                if ["delivery", "row_number", "threshold"].contains(&name) {
                    FieldType::BIGINT
                } else {
                    FieldType::Text
                },
            )
        };
        sql.heading(
            "Logical validation: the violations of every delivery, their counts, and the rows of the latest that pass.",
        );
        sql.add(self.create_table(&self.violations(), &COLUMNS.split(", ").map(column).collect::<Vec<_>>()));
        let grouped = "delivery, entity, rule, path, item, action, threshold";
        sql.add(format!(
            "CREATE OR REPLACE VIEW {} AS\nSELECT {grouped}, count(*) AS violations, (count(*) > threshold) IS TRUE AS refuses\nFROM {}\nGROUP BY {grouped}",
            self.name(Layer::Validation, COUNTS),
            self.violations()
        ));
        self.entities.iter().for_each(|entity| sql.add(self.create(entity, Object::Validated)));
    }

    pub(super) fn validate(&self, sql: &mut Sql) {
        for entity in &self.entities {
            let checked = self.checked(entity);
            sql.heading(&format!("The rules of {}.", entity.model.name));
            sql.add(format!("DROP TABLE IF EXISTS {checked}"));
            let kind = self.engine.pick("UNLOGGED ", "", "");
            sql.add(format!(
                "CREATE {kind}TABLE {checked} AS SELECT * FROM {}",
                self.own(entity, Layer::Staging, JUDGED)
            ));
            self.analyze(&checked, sql);
            let of_rows = entity
                .judged
                .tests
                .iter()
                .map(|&test| self.finding(entity, test, &self.rows(entity), &rows::fails(test)));
            let of_keys = entity.plan.unique.iter().map(|&key| self.repeated(entity, key));
            self.report(of_rows.chain(of_keys).chain(self.timeline(entity)), sql);
        }
        self.follow_links(sql);

        sql.heading("The verdict. A refused delivery goes no further.");
        let refusals = format!(
            "SELECT 1 FROM {} counts WHERE counts.delivery = d.delivery AND refuses",
            self.name(Layer::Validation, COUNTS)
        );
        sql.add(format!("{} WHERE EXISTS ({refusals})", self.advance("validating", "'refused'")));
        sql.add(self.advance("validating", "'validated'"));
        self.entities.iter().for_each(|entity| self.pass(entity, sql));
    }

    pub(super) fn accept(&self, sql: &mut Sql) {
        let empty = self.entities.iter().map(|it| format!("\n  OR NOT EXISTS (SELECT 1 FROM {})", self.checked(it)));
        let has_findings =
            format!("delivery IN (SELECT delivery FROM {}){}", self.violations(), empty.collect::<String>());
        sql.heading("Only now do its facts count. An entity without rows is a finding.");
        sql.add(format!("{} WHERE {has_findings}", self.advance("validated", "'accepted-with-findings'")));
        sql.add(self.advance("validated", "'accepted'"));
    }

    /// PostgreSQL would plan for an empty table.
    pub(super) fn analyze(&self, table: &str, sql: &mut Sql) {
        if self.engine == Engine::Postgres {
            sql.add(format!("ANALYZE {table}"));
        }
    }

    /// A query for those that no filter leaves out.
    pub(super) fn rows(&self, entity: &Entity<'_>) -> String {
        format!("SELECT * FROM {} WHERE NOT {IS_FILTERED}", self.checked(entity))
    }

    /// Whether the row `row` has a violation that meets `condition`.
    pub(super) fn has_violation(&self, entity: &Entity<'_>, row: &str, condition: &str) -> String {
        format!(
            "EXISTS (SELECT 1 FROM {} v JOIN ({}) own ON own.delivery = v.delivery\n    WHERE v.entity = {} AND v.row_number = {row}.{ROW} AND {condition})",
            self.violations(),
            self.latest_delivery(),
            self.engine.text(&entity.model.name)
        )
    }

    /// A rule without a threshold gives only findings, and skips nothing.
    pub(super) fn passes(&self, entity: &Entity<'_>, row: &str) -> String {
        format!(
            "NOT {row}.{CANNOT_PASS} AND NOT {}",
            self.has_violation(entity, row, "v.action = 'skip-row' AND v.threshold IS NOT NULL")
        )
    }

    pub(super) fn is_of(entity: &Entity<'_>, test: usize) -> String {
        let test = &entity.plan.tests[test];
        format!("v.rule = '{}' AND v.item = '{}'", test.rule.name(), test.item)
    }

    /// A violation of `test` for each of the `rows`, called `r`, that meets `condition`.
    fn finding(&self, entity: &Entity<'_>, test: usize, rows: &str, condition: &str) -> String {
        let test = &entity.plan.tests[test];
        self.violation(entity, test, (test.rule, test.threshold), rows, condition)
    }

    pub(super) fn violation(
        &self,
        entity: &Entity<'_>,
        test: &Test,
        (rule, threshold): (Rule, Option<u32>),
        rows: &str,
        condition: &str,
    ) -> String {
        let engine = self.engine;
        let found: Vec<String> = test.fields.iter().map(|&field| rows::shown(engine, field)).collect();
        let found = if found.is_empty() { "''".to_owned() } else { found.join(", ") };
        format!(
            "SELECT {} AS entity, {ROW}, '{}' AS rule, {} AS path, concat_ws(', ', {found}) AS found,\n  '{}' AS item, '{}' AS action, CAST({} AS bigint) AS threshold\nFROM ({rows}) r\nWHERE {condition}",
            engine.text(&entity.model.name),
            rule.name(),
            engine.text(&test.path),
            test.item,
            <&str>::from(test.action),
            threshold.map_or("NULL".to_owned(), |it| it.to_string()),
        )
    }

    pub(super) fn report(&self, findings: impl Iterator<Item = String>, sql: &mut Sql) {
        let findings: Vec<String> = findings.collect();
        if !findings.is_empty() {
            let all = findings.join("\nUNION ALL\n");
            sql.add(format!(
                "INSERT INTO {} ({COLUMNS})\nSELECT d.delivery, findings.* FROM (\n{all}\n) findings CROSS JOIN {}",
                self.violations(),
                self.current("validating")
            ));
        }
    }

    pub(super) fn key(entity: &Entity<'_>, key: usize) -> Vec<String> {
        entity.plan.keys[key].fields.iter().map(|&(field, _)| rows::value(field)).collect()
    }

    /// A key with an empty part is not compared.
    pub(super) fn keyed_rows(&self, entity: &Entity<'_>, key: usize) -> String {
        format!("{} AND {} IS NOT NULL", self.rows(entity), Self::key(entity, key).join(" IS NOT NULL AND "))
    }

    fn repeated(&self, entity: &Entity<'_>, KeyTest { key, test }: KeyTest) -> String {
        let place = format!("row_number() OVER (PARTITION BY {} ORDER BY {ROW})", Self::key(entity, key).join(", "));
        self.finding(
            entity,
            test,
            &format!("SELECT *, {place} AS place FROM ({}) keyed", self.keyed_rows(entity, key)),
            "place > 1",
        )
    }

    /// In order of their start, each period is held against the one before it that ends last.
    fn timeline(&self, entity: &Entity<'_>) -> Vec<String> {
        let Some(timeline) = &entity.plan.timeline else { return Vec::new() };
        let reach = format!(
            "max({VALID_TO}) OVER (PARTITION BY {ID} ORDER BY {VALID_FROM}, {ROW} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
        );
        let periods = format!("SELECT *, {reach} AS reach FROM ({} AND {IS_PLACED}) periods", self.rows(entity));
        let tests = [(timeline.overlap, '<')].into_iter().chain(timeline.gap.map(|gap| (gap, '>')));
        tests.map(|(test, sign)| self.finding(entity, test, &periods, &format!("{VALID_FROM} {sign} reach"))).collect()
    }

    /// Under their business names and types, and with the columns emptied that rules between rows have emptied.
    fn pass(&self, entity: &Entity<'_>, sql: &mut Sql) {
        let (plan, table) = (&entity.plan, self.object(entity, Object::Validated));
        let needs = self
            .links
            .iter()
            .filter(|link| self.entities[link.entity].model.name == entity.model.name)
            .map(|link| link.need);
        let emptying: Vec<usize> = plan
            .unique
            .iter()
            .copied()
            .chain(needs)
            .map(|it| it.test)
            .filter(|&it| plan.tests[it].action == Action::EmptyColumn)
            .collect();
        let column = |field: &BusinessField| {
            let tests = emptying.iter().filter(|&&test| plan.tests[test].fields.contains(&field.source));
            let tests: Vec<String> = tests.map(|&test| Self::is_of(entity, test)).collect();
            let value = entity.typed(self.engine, field.source, field.field_type);
            if tests.is_empty() {
                value
            } else {
                format!(
                    "CASE WHEN NOT {} THEN {value} END",
                    self.has_violation(entity, "r", &format!("({})", tests.join(" OR ")))
                )
            }
        };
        sql.add(format!("TRUNCATE TABLE {table}"));
        sql.add(format!(
            "INSERT INTO {table} ({})\nSELECT\n  {},\n  {ID}, {ROW}\nFROM {} r CROSS JOIN {}\nWHERE {IS_PLACED} AND {}",
            self.column_list(entity, Object::Validated),
            entity.business.fields.iter().map(column).collect::<Vec<_>>().join(",\n  "),
            self.checked(entity),
            self.current("validated"),
            self.passes(entity, "r")
        ));
        self.analyze(&table, sql);
    }
}
