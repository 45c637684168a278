//! A set-up alters no table, and an engine would round a value to fit an old one. So the columns and the key that each entity was
//! set up with are recorded, and a script for others stops.

use schemawright_core::staging::warehouse::{Layer, Object};
use schemawright_core::table::{Field, FieldType};

use super::{Entity, Sql, Warehouse};

pub(super) const NAME: &str = "layouts";

impl Warehouse<'_> {
    pub(super) fn record_layouts(&self, sql: &mut Sql) {
        let table = self.name(Layer::Staging, NAME);
        sql.heading("The columns and the key that each entity is set up with.");
        sql.add(self.create_table(&table, &["entity", "layout"].map(|name| Field::new(name, FieldType::Text))));
        sql.add(format!(
            "INSERT INTO {table} (entity, layout)\nSELECT * FROM {}\nWHERE NOT EXISTS (SELECT 1 FROM {table} known WHERE known.entity = model.entity)",
            self.layouts()
        ));
        self.ensure_layouts(sql);
    }

    pub(super) fn ensure_layouts(&self, sql: &mut Sql) {
        let (engine, table) = (self.engine, self.name(Layer::Staging, NAME));
        let advice = format!(
            " was set up with other columns or another key. Use another schema, or alter its tables and delete its row from {}.{NAME}.",
            self.staging.schema_of(Layer::Staging)
        );
        sql.add(format!(
            "SELECT {} AS changed\nFROM {table} known JOIN {} ON model.entity = known.entity\nWHERE model.layout <> known.layout",
            engine.raise(&format!("known.entity || {}", engine.text(&advice))),
            self.layouts()
        ));
    }

    /// A table `model`.
    fn layouts(&self) -> String {
        let row = |entity: &Entity<'_>| {
            format!("({}, {})", self.engine.text(&entity.model.name), self.engine.text(&self.layout(entity)))
        };
        format!(
            "(VALUES\n  {}\n) model (entity, layout)",
            self.entities.iter().map(row).collect::<Vec<_>>().join(",\n  ")
        )
    }

    fn layout(&self, entity: &Entity<'_>) -> String {
        let listed = |object: Object| {
            let column = |field: &Field| format!("{} {}", field.name, self.engine.stored_type(field.field_type));
            format!(
                "({})",
                object.columns(entity.model, &entity.business).iter().map(column).collect::<Vec<_>>().join(", ")
            )
        };
        [Object::Delivered, Object::Validated, Object::Anchor].map(listed).join(" ")
    }
}
