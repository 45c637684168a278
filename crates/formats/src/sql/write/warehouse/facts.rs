//! The central facts, and the views on them.
//!
//! A context says what holds for an anchor from a start. The latest accepted context for an anchor and a start counts, and one
//! that is marked as deleted takes the earlier back.

use schemawright_core::staging::BusinessField;
use schemawright_core::staging::warehouse::{
    DELIVERY, ID, IS_DELETED, Layer, Object, RECORDED_FROM, RECORDED_TO, VALID_FROM, VALID_TO,
};
use schemawright_core::table::{Field, FieldType};

use super::{Entity, IN_DELTAS, Sql, Warehouse};

impl Warehouse<'_> {
    /// Each with a comma in front.
    pub(super) fn listed<'f>(&self, table: &str, fields: impl Iterator<Item = &'f BusinessField>) -> String {
        fields.flat_map(|field| [", ".to_owned(), table.to_owned(), self.engine.column(&field.name)]).collect()
    }

    pub(super) fn create_facts(&self, entity: &Entity<'_>, sql: &mut Sql) {
        let (engine, business) = (self.engine, &entity.business);
        let [anchor, context, history] =
            [Object::Anchor, Object::Context, Object::History].map(|it| self.object(entity, it));
        sql.heading(&format!("The central facts of {}, which are only ever added to.", entity.model.name));
        sql.add(self.create(entity, Object::Anchor));
        sql.add(self.create(entity, Object::Context));
        let of_deltas = [Field::new(ID, FieldType::Text), Field::new(DELIVERY, FieldType::BIGINT)];
        sql.add(self.create_table(&self.own(entity, Layer::Validation, IN_DELTAS), &of_deltas));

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
}
