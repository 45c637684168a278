//! The register of a source's deliveries: a log of what has become of each, and a view of where each stands.

use schemawright_core::staging::warehouse::{Layer, Object};
use schemawright_core::table::{Field, FieldType};

use super::{Sql, Warehouse};

const LOG: &str = "delivery_log";
const DELIVERIES: &str = "deliveries";
pub(super) const NAMES: [&str; 2] = [LOG, DELIVERIES];
const COLUMNS: &str = "delivery, model, status, is_delta, valid_from, logged_at, fingerprint";

impl Warehouse<'_> {
    fn log(&self) -> String {
        self.name(Layer::Staging, LOG)
    }

    pub(super) fn deliveries(&self) -> String {
        self.name(Layer::Staging, DELIVERIES)
    }

    /// A query for the model's latest delivery.
    pub(super) fn latest_delivery(&self) -> String {
        format!(
            "SELECT * FROM {} WHERE model = {} AND is_latest",
            self.deliveries(),
            self.engine.text(&self.staging.name)
        )
    }

    /// A table `d` of that delivery if it has this status, and else of none. A statement that joins it then does nothing.
    pub(super) fn current(&self, status: &str) -> String {
        format!("({} AND status = '{status}') d", self.latest_delivery())
    }

    /// A query for the deliveries whose facts count.
    pub(super) fn accepted(&self) -> String {
        format!("SELECT * FROM {} WHERE status IN ('accepted', 'accepted-with-findings')", self.log())
    }

    /// Gives the latest delivery the status `next`, which is SQL, if it has the status `now`.
    pub(super) fn advance(&self, now: &str, next: &str) -> String {
        self.advance_with(now, next, "fingerprint")
    }

    fn advance_with(&self, now: &str, next: &str, fingerprint: &str) -> String {
        format!(
            "INSERT INTO {} ({COLUMNS})\nSELECT delivery, model, {next}, is_delta, valid_from, {}, {fingerprint}\nFROM {}",
            self.log(),
            self.engine.now(),
            self.current(now)
        )
    }

    pub(super) fn create_register(&self, sql: &mut Sql) {
        let time = FieldType::Timestamp(None);
        let types =
            [FieldType::BIGINT, FieldType::Text, FieldType::Text, FieldType::Boolean, time, time, FieldType::Text];
        sql.heading("The delivery register. Times are in UTC.");
        sql.add(self.create_table(
            &self.log(),
            &COLUMNS.split(", ").zip(types).map(|(name, of)| Field::new(name, of)).collect::<Vec<_>>(),
        ));
        sql.add(format!(
            "CREATE OR REPLACE VIEW {} AS
SELECT {COLUMNS}, delivery = max(delivery) OVER (PARTITION BY model) AS is_latest
FROM (
  SELECT *, row_number() OVER (PARTITION BY delivery ORDER BY
    CASE status WHEN 'requested' THEN 1 WHEN 'loaded' THEN 2 WHEN 'validating' THEN 3 WHEN 'validated' THEN 4 ELSE 5 END DESC) AS place
  FROM {}
) entries
WHERE place = 1",
            self.deliveries(),
            self.log()
        ));
    }

    /// `is_delta` and `valid_from` are SQL.
    fn register(&self, status: &str, [is_delta, valid_from]: [&str; 2]) -> String {
        format!(
            "INSERT INTO {log} ({COLUMNS})
SELECT numbers.delivery + 1, {}, '{status}',
  {is_delta}, -- Whether it is a delta, which deletes nothing.
  {valid_from}, -- From when its rows hold, unless they have a timeline.
  {}, ''
FROM (SELECT COALESCE(max(delivery), 0) AS delivery FROM {log}) numbers",
            self.engine.text(&self.staging.name),
            self.engine.now(),
            log = self.log()
        )
    }

    pub(super) fn etl_statements(&self, sql: &mut Sql) {
        sql.heading("Run each of these by itself. Before a load: request a delivery, and empty the staging tables.");
        sql.add(self.register("requested", [if self.staging.delta { "TRUE" } else { "FALSE" }, &self.engine.now()]));
        self.entities
            .iter()
            .for_each(|entity| sql.add(format!("TRUNCATE TABLE {}", self.object(entity, Object::Delivered))));
        // In this order, a user who runs them all does not deliver empty tables.
        sql.heading("After a load that failed.");
        sql.add(self.advance("requested", "'failed'"));
        sql.heading("After a load that succeeded.");
        sql.add(self.advance("requested", "'loaded'"));
    }

    /// A delivery that nobody requested may be the last one again, so it is a delta if that was. It keeps that one's date if it has
    /// the same rows, or mends one that broke off or came late and was refused. A load that is under way, or has failed, is never processed.
    pub(super) fn begin_delivery(&self, sql: &mut Sql) {
        let of_entity = |entity| format!("({})", self.engine.fingerprint(&self.object(entity, Object::Delivered)));
        let fingerprint = self.entities.iter().map(of_entity).collect::<Vec<_>>().join(" || ' ' || ");
        let is_delta = if self.staging.delta { "TRUE" } else { "COALESCE(latest.is_delta, FALSE)" };
        let valid_from = format!(
            "CASE WHEN latest.fingerprint = {fingerprint}
    OR latest.status IN ('validating', 'validated')
    OR (latest.status = 'refused' AND latest.valid_from < (SELECT max(valid_from) FROM ({}) accepted WHERE model = {}))
  THEN latest.valid_from ELSE {} END",
            self.accepted(),
            self.engine.text(&self.staging.name),
            self.engine.now()
        );
        sql.heading("Register a delivery, unless the ETL has.");
        sql.add(format!(
            "{}\nLEFT JOIN ({}) latest ON TRUE\nWHERE latest.status IS NULL OR latest.status NOT IN ('requested', 'loaded', 'failed')",
            self.register("loaded", [is_delta, &valid_from]),
            self.latest_delivery()
        ));
        sql.add(self.advance_with("loaded", "'validating'", &fingerprint));
    }
}
