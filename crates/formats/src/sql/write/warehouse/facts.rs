//! The central facts, and the views on them.
//!
//! A context says what holds for an anchor from a start. The latest accepted context for an anchor and a start counts, and one
//! that is marked as deleted takes the earlier back. A delivery *covers* some periods of some anchors: what was known there
//! gives way to its rows, what was known around them stays, and only the difference is inserted.

use schemawright_core::staging::BusinessField;
use schemawright_core::staging::warehouse::{
    DELIVERY, ID, IS_DELETED, Object, RECORDED_FROM, RECORDED_TO, ROW, VALID_FROM, VALID_TO,
};

use super::rows::{IS_FILTERED, NEVER};
use super::{Entity, Sql, Warehouse};

const EVER: &str = "0001-01-01 00:00:00";

impl Warehouse<'_> {
    /// Each with a comma in front.
    fn listed<'f>(&self, table: &str, fields: impl Iterator<Item = &'f BusinessField>) -> String {
        fields.flat_map(|field| [", ".to_owned(), table.to_owned(), self.engine.column(&field.name)]).collect()
    }

    pub(super) fn create_facts(&self, entity: &Entity<'_>, sql: &mut Sql) {
        let (engine, business) = (self.engine, &entity.business);
        let [anchor, context, history] =
            [Object::Anchor, Object::Context, Object::History].map(|it| self.object(entity, it));
        sql.heading(&format!("The central facts of {}, which are only ever added to.", entity.model.name));
        sql.add(self.create(entity, Object::Anchor));
        sql.add(self.create(entity, Object::Context));

        let column = |field: &BusinessField| {
            let name = engine.column(&field.name);
            match business.period.and_then(|ends| ends.iter().position(|&end| end == field.source)) {
                Some(end) => format!(
                    "CAST(c.{} AS {}) AS {name}",
                    [VALID_FROM, VALID_TO][end],
                    engine.stored_type(field.field_type)
                ),
                None => format!("{}.{name}", if business.key.contains(&field.source) { 'a' } else { 'c' }),
            }
        };
        sql.heading(&format!("Access to {}: all that has ever been known, and what holds now.", entity.model.name));
        sql.add(format!(
            "CREATE OR REPLACE VIEW {history} AS
SELECT
  {},
  c.{VALID_FROM}, c.{VALID_TO}, c.{RECORDED_FROM}, c.{RECORDED_TO}, c.{DELIVERY}, c.{ID}
FROM (
  SELECT *, lead({RECORDED_FROM}) OVER (PARTITION BY {ID}, {VALID_FROM} ORDER BY {DELIVERY}) AS {RECORDED_TO}
  FROM {context}
  WHERE {DELIVERY} IN (SELECT delivery FROM ({}) accepted)
) c
JOIN {anchor} a ON a.{ID} = c.{ID}
WHERE NOT c.{IS_DELETED}",
            business.fields.iter().map(column).collect::<Vec<_>>().join(",\n  "),
            self.accepted()
        ));
        sql.add(format!(
            "CREATE OR REPLACE VIEW {} AS\n{}",
            self.object(entity, Object::Current),
            self.state(entity, &engine.now())
        ));
    }

    pub(super) fn as_of(&self, entity: &Entity<'_>, sql: &mut Sql) {
        sql.heading(&format!("The rows of {} as of a date, with all that is known today.", entity.model.name));
        sql.add(self.state(entity, &self.engine.timestamp("2030-01-01 00:00:00")));
    }

    fn state(&self, entity: &Entity<'_>, moment: &str) -> String {
        let columns = self.listed("h.", entity.business.fields.iter());
        format!(
            "SELECT{}\nFROM {} h CROSS JOIN (SELECT {moment} AS moment) asked\nWHERE h.{RECORDED_TO} IS NULL AND h.{VALID_FROM} <= asked.moment AND (h.{VALID_TO} IS NULL OR asked.moment < h.{VALID_TO})",
            &columns[1..],
            self.object(entity, Object::History)
        )
    }

    pub(super) fn load_facts(&self, entity: &Entity<'_>, sql: &mut Sql) {
        let (engine, business, current) = (self.engine, &entity.business, self.current("validated"));
        let [validated, anchor, context] =
            [Object::Validated, Object::Anchor, Object::Context].map(|it| self.object(entity, it));
        let [ever, never] = [EVER, NEVER].map(|it| engine.timestamp(it));
        let [own, known] = ["", "k."].map(|table| self.listed(table, business.attributes()));
        sql.heading(&format!("The facts of {}.", entity.model.name));
        sql.add(format!(
            "INSERT INTO {anchor} ({})
SELECT r.{ID}{}, d.delivery
FROM (SELECT *, row_number() OVER (PARTITION BY {ID} ORDER BY {ROW}) AS {DELIVERY} FROM {validated}) r CROSS JOIN {current}
WHERE r.{DELIVERY} = 1 AND NOT EXISTS (SELECT 1 FROM {anchor} a WHERE a.{ID} = r.{ID})",
            self.column_list(entity, Object::Anchor),
            self.listed("r.", business.key_fields())
        ));
        self.analyze(&anchor, sql);
        sql.add(format!(
            "INSERT INTO {context} ({})
WITH known AS (
  SELECT {ID}, {VALID_FROM}, COALESCE({VALID_TO}, {never}) AS {VALID_TO}{own}
  FROM {} WHERE {RECORDED_TO} IS NULL
), complete AS (
  -- The anchors of which a full delivery has all that there is. One with a skipped row is not among them.
  SELECT a.{ID} FROM {anchor} a CROSS JOIN {current}
  WHERE NOT d.is_delta AND NOT EXISTS (
    SELECT 1 FROM (
      SELECT r.{ID} FROM {} r WHERE NOT r.{IS_FILTERED} AND NOT EXISTS (SELECT 1 FROM {validated} v WHERE v.{ROW} = r.{ROW})
    ) skipped WHERE skipped.{ID} = a.{ID})
), {}, around AS (
  SELECT {ID}, {VALID_TO} AS {VALID_FROM}, COALESCE(lead({VALID_FROM}) OVER (PARTITION BY {ID} ORDER BY {VALID_FROM}), {never}) AS {VALID_TO} FROM covered
  UNION ALL
  SELECT {ID}, {ever}, min({VALID_FROM}) FROM covered GROUP BY {ID}
), touched AS (
  SELECT * FROM known k WHERE EXISTS (SELECT 1 FROM covered c WHERE c.{ID} = k.{ID})
), wanted AS (
  SELECT * FROM incoming
  UNION ALL
  SELECT k.{ID}, greatest(k.{VALID_FROM}, a.{VALID_FROM}), least(k.{VALID_TO}, a.{VALID_TO}){known}
  FROM touched k JOIN around a ON a.{ID} = k.{ID}
  WHERE greatest(k.{VALID_FROM}, a.{VALID_FROM}) < least(k.{VALID_TO}, a.{VALID_TO})
), changes AS (
  SELECT *, FALSE AS {IS_DELETED} FROM (SELECT * FROM wanted EXCEPT SELECT * FROM touched) fresh
  UNION ALL
  SELECT *, TRUE FROM touched k WHERE NOT EXISTS (SELECT 1 FROM wanted w WHERE w.{ID} = k.{ID} AND w.{VALID_FROM} = k.{VALID_FROM})
)
SELECT k.{ID}, k.{VALID_FROM}, NULLIF(k.{VALID_TO}, {never}){known}, k.{IS_DELETED}, d.delivery, d.logged_at
FROM changes k CROSS JOIN {current}",
            self.column_list(entity, Object::Context),
            self.object(entity, Object::History),
            self.checked(entity),
            business.period.map_or_else(|| self.snapshot(entity), |ends| self.periods(entity, ends)),
        ));
        self.analyze(&context, sql);
    }

    /// `incoming` and `covered`, for rows that have their own periods. Of those that were let through though they overlap, the
    /// first counts for a start, and each ends where the next starts.
    fn periods(&self, entity: &Entity<'_>, ends: [usize; 2]) -> String {
        let (engine, business) = (self.engine, &entity.business);
        let [ever, never] = [EVER, NEVER].map(|it| engine.timestamp(it));
        let [from, to] = ends.map(|end| {
            let name = business.fields.iter().find(|field| field.source == end).map_or("", |field| &field.name);
            format!("CAST({} AS {})", engine.column(name), engine.timestamp_type())
        });
        format!(
            "incoming AS (
  SELECT {ID}, {from} AS {VALID_FROM},
    least(COALESCE({to}, {never}), COALESCE(lead({from}) OVER (PARTITION BY {ID} ORDER BY {from}), {never})) AS {VALID_TO}{}
  FROM (SELECT *, row_number() OVER (PARTITION BY {ID}, {from} ORDER BY {ROW}) AS {DELIVERY} FROM {}) r
  WHERE {DELIVERY} = 1
), covered AS (
  SELECT {ID}, {ever} AS {VALID_FROM}, {never} AS {VALID_TO} FROM complete
  UNION ALL
  SELECT {ID}, {VALID_FROM}, {VALID_TO} FROM incoming i WHERE NOT EXISTS (SELECT 1 FROM complete c WHERE c.{ID} = i.{ID})
)",
            self.listed("", business.attributes()),
            self.object(entity, Object::Validated)
        )
    }

    /// The same, for rows that hold from their delivery's date. One that comes late holds until a later full delivery, or
    /// until its anchor is known to have changed.
    fn snapshot(&self, entity: &Entity<'_>) -> String {
        let (never, current) = (self.engine.timestamp(NEVER), self.current("validated"));
        let [known, new] = ["k.", "r."].map(|table| self.listed(table, entity.business.attributes()));
        format!(
            "delivered AS (
  SELECT r.{ID}{new} FROM (SELECT *, row_number() OVER (PARTITION BY {ID} ORDER BY {ROW}) AS {DELIVERY} FROM {}) r WHERE r.{DELIVERY} = 1
), standing AS (
  SELECT k.{ID}{known} FROM known k CROSS JOIN {current}
  WHERE k.{VALID_FROM} <= d.valid_from AND d.valid_from < k.{VALID_TO}
), differing AS (
  SELECT * FROM delivered EXCEPT SELECT * FROM standing
), gone AS (
  SELECT {ID} FROM complete INTERSECT SELECT {ID} FROM standing EXCEPT SELECT {ID} FROM delivered
), covered AS (
  SELECT ids.{ID}, d.valid_from AS {VALID_FROM}, least(
    COALESCE(min(CASE WHEN k.{VALID_FROM} > d.valid_from THEN k.{VALID_FROM} WHEN k.{VALID_TO} > d.valid_from THEN k.{VALID_TO} END), {never}),
    COALESCE(min(later.valid_from), {never})) AS {VALID_TO}
  FROM (SELECT {ID} FROM differing UNION ALL SELECT {ID} FROM gone) ids
  CROSS JOIN {current}
  CROSS JOIN (
    SELECT min(other.valid_from) AS valid_from FROM ({}) other CROSS JOIN {current}
    WHERE other.model = d.model AND NOT other.is_delta AND other.valid_from > d.valid_from
  ) later
  LEFT JOIN known k ON k.{ID} = ids.{ID}
  GROUP BY ids.{ID}, d.valid_from
), incoming AS (
  SELECT c.{ID}, c.{VALID_FROM}, c.{VALID_TO}{new} FROM differing r JOIN covered c ON c.{ID} = r.{ID}
)",
            self.object(entity, Object::Validated),
            self.accepted()
        )
    }
}
