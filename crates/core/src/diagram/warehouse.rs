//! The four layers of each staging model's warehouse, as boxes.

use strum::VariantArray;

use super::graph::rows;
use super::positions::key;
use super::{Count, Diagram, Node};
use crate::model::Kind;
use crate::staging::warehouse::{ID, Object};
use crate::table::Table;
use crate::uses::Uses;

impl Diagram {
    pub fn add_warehouses(&mut self, uses: &Uses<'_>) {
        for (model, staging) in uses.models.iter().enumerate().filter_map(|(index, it)| Some((index, it.staging()?))) {
            for entity in &staging.entities {
                let (own, first) =
                    (format!("{}#{}", key(&uses.models[model].identity()), entity.name), self.nodes.len());
                let (business, at) = (entity.business(&uses.catalog), |object: Object| first + object as usize);
                for &object in Object::VARIANTS {
                    let (schema, name) =
                        (staging.schema_of(object.layer()), format!("{}{}", entity.name, object.suffix()));
                    let primary_key = Vec::from_iter((object == Object::Anchor).then(|| ID.to_owned()));
                    self.nodes.push(Node {
                        key: format!("{own}#{}{}", <&str>::from(object.layer()), object.suffix()),
                        model,
                        kind: Kind::Staging,
                        title: name.clone(),
                        tag: object.layer().into(),
                        rows: rows(&Table {
                            fields: object.columns(entity, &business),
                            primary_key,
                            ..Table::new(&name)
                        }),
                        schema,
                    });
                }
                for &object in Object::VARIANTS {
                    object.sources().iter().for_each(|&source| self.flow(at(source), at(object)));
                }
                let id = &[ID.to_owned()][..];
                self.relate([(at(Object::Context), id), (at(Object::Anchor), id)], [Count::Any, Count::One], false);
                self.nodes
                    .iter()
                    .position(|node| node.key == own)
                    .inspect(|&drawn| self.flow(drawn, at(Object::Delivered)));
            }
        }
    }
}
