//! From the rows of a delivery to new facts.
//!
//! A delivery *covers* some periods of some anchors: what was known there gives way to its rows, what was known around them
//! stays, and only the difference is inserted.

use schemawright_core::staging::warehouse::{
    DELIVERY, ID, IS_DELETED, Layer, Object, RECORDED_TO, ROW, VALID_FROM, VALID_TO,
};

use super::rows::{IS_FILTERED, NEVER};
use super::{Entity, IN_DELTAS, Sql, Warehouse};

const EVER: &str = "0001-01-01 00:00:00";

impl Warehouse<'_> {
    /// A table `r` of the validated rows that are the first with their `key`, which is SQL. No field can have the name of their rank.
    fn firsts(&self, entity: &Entity<'_>, key: &str) -> String {
        format!(
            "(SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY {key} ORDER BY {ROW}) AS {DELIVERY} FROM {}) ranked WHERE {DELIVERY} = 1) r",
            self.object(entity, Object::Validated)
        )
    }

    /// A query for the anchors that a delivery of a later date has spoken of, each with the first such date.
    fn overtaken(&self, entity: &Entity<'_>) -> String {
        let later = format!(
            "SELECT other.* FROM ({}) other CROSS JOIN {}\n    WHERE other.model = d.model AND other.valid_from > d.valid_from",
            self.accepted(),
            self.current("validated")
        );
        format!(
            "SELECT {ID}, min(valid_from) AS since FROM (
    SELECT a.{ID}, later.valid_from FROM {} a CROSS JOIN ({later}) later WHERE NOT later.is_delta
    UNION ALL
    SELECT a.{ID}, later.valid_from FROM {} a JOIN ({later}) later ON later.delivery = a.{DELIVERY}
  ) mentions GROUP BY {ID}",
            self.object(entity, Object::Anchor),
            self.own(entity, Layer::Validation, IN_DELTAS)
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
FROM {} CROSS JOIN {current}
WHERE NOT EXISTS (SELECT 1 FROM {anchor} a WHERE a.{ID} = r.{ID})",
            self.column_list(entity, Object::Anchor),
            self.listed("r.", business.key_fields()),
            self.firsts(entity, ID)
        ));
        sql.add(format!(
            "INSERT INTO {} ({ID}, {DELIVERY})\nSELECT DISTINCT r.{ID}, d.delivery FROM {validated} r CROSS JOIN {current} WHERE d.is_delta",
            self.own(entity, Layer::Validation, IN_DELTAS)
        ));
        self.analyze(&anchor, sql);
        sql.add(format!(
            "INSERT INTO {context} ({})
WITH known AS (
  SELECT {ID}, {VALID_FROM}, COALESCE({VALID_TO}, {never}) AS {VALID_TO}{own}
  FROM {} WHERE {RECORDED_TO} IS NULL
), overtaken AS (
  {}
), complete AS (
  -- The anchors of which a full delivery has all that there is. One with a skipped row is not among them.
  SELECT a.{ID} FROM {anchor} a CROSS JOIN {current}
  WHERE NOT d.is_delta AND NOT EXISTS (
    SELECT 1 FROM (
      SELECT r.{ID} FROM {} r WHERE NOT r.{IS_FILTERED} AND NOT EXISTS (SELECT 1 FROM {validated} v WHERE v.{ROW} = r.{ROW})
    ) skipped WHERE skipped.{ID} = a.{ID})
), {}, around AS (
  SELECT {ID}, max({VALID_TO}) OVER by_start AS {VALID_FROM}, COALESCE(lead({VALID_FROM}) OVER by_start, {never}) AS {VALID_TO}
  FROM covered WINDOW by_start AS (PARTITION BY {ID} ORDER BY {VALID_FROM})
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
            self.overtaken(entity),
            self.checked(entity),
            business.period.map_or_else(|| self.snapshot(entity), |ends| self.periods(entity, ends)),
        ));
        self.analyze(&context, sql);
    }

    /// `incoming` and `covered`, for rows that have their own periods. Of those that were let through though they overlap, the
    /// first counts for a start, and each ends where the next starts. A delta's row also closes an open period with its start.
    /// A full delivery that comes late leaves alone what a later one has spoken of.
    fn periods(&self, entity: &Entity<'_>, ends: [usize; 2]) -> String {
        let (engine, business) = (self.engine, &entity.business);
        let [ever, never] = [EVER, NEVER].map(|it| engine.timestamp(it));
        let [from, to] = ends.map(|end| {
            let name = business.fields.iter().find(|field| field.source == end).map_or("", |field| &field.name);
            format!("CAST({} AS {})", engine.column(name), engine.timestamp_type())
        });
        format!(
            "outdated AS (
  SELECT o.{ID} FROM overtaken o CROSS JOIN {} WHERE NOT d.is_delta
), incoming AS (
  SELECT {ID}, {from} AS {VALID_FROM},
    least(COALESCE({to}, {never}), COALESCE(lead({from}) OVER (PARTITION BY {ID} ORDER BY {from}), {never})) AS {VALID_TO}{}
  FROM {}
  WHERE NOT EXISTS (SELECT 1 FROM outdated o WHERE o.{ID} = r.{ID})
), covered AS (
  SELECT {ID}, {ever} AS {VALID_FROM}, {never} AS {VALID_TO} FROM complete c WHERE NOT EXISTS (SELECT 1 FROM outdated o WHERE o.{ID} = c.{ID})
  UNION ALL
  SELECT i.{ID}, i.{VALID_FROM}, COALESCE(k.{VALID_TO}, i.{VALID_TO})
  FROM incoming i LEFT JOIN known k ON k.{ID} = i.{ID} AND k.{VALID_FROM} = i.{VALID_FROM} AND k.{VALID_TO} = {never}
  WHERE NOT EXISTS (SELECT 1 FROM complete c WHERE c.{ID} = i.{ID})
)",
            self.current("validated"),
            self.listed("", business.attributes()),
            self.firsts(entity, &format!("{ID}, {from}"))
        )
    }

    /// The same, for rows that hold from their delivery's date. One that comes late holds until a later one has spoken
    /// of its anchor.
    fn snapshot(&self, entity: &Entity<'_>) -> String {
        let (never, current) = (self.engine.timestamp(NEVER), self.current("validated"));
        let [known, new] = ["k.", "r."].map(|table| self.listed(table, entity.business.attributes()));
        format!(
            "delivered AS (
  SELECT r.{ID}{new} FROM {}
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
    COALESCE(min(o.since), {never})) AS {VALID_TO}
  FROM (SELECT {ID} FROM differing UNION ALL SELECT {ID} FROM gone) ids
  CROSS JOIN {current}
  LEFT JOIN overtaken o ON o.{ID} = ids.{ID}
  LEFT JOIN known k ON k.{ID} = ids.{ID}
  GROUP BY ids.{ID}, d.valid_from
), incoming AS (
  SELECT c.{ID}, c.{VALID_FROM}, c.{VALID_TO}{new} FROM differing r JOIN covered c ON c.{ID} = r.{ID}
)",
            self.firsts(entity, ID)
        )
    }
}
