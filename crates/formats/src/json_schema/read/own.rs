//! The items of our own export, as their comments have them.

use schemawright_core::payload::{Item, ItemType};
use schemawright_core::text;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cases::Part;
use super::scalars::is_same;
use super::{Read, Reader, keywords};
use crate::json_schema::{comment, write};

impl<'a> Reader<'a> {
    /// What our comment on `schema` holds.
    pub(super) fn commented<T: DeserializeOwned>(&mut self, schema: &Value) -> Option<T> {
        let read = text::read_part(comment::content(schema)?);
        if read.is_none() {
            self.skip("The settings and the fx in $comment, which cannot be read");
        }
        read
    }

    /// `shell` with its children. None if the keywords are to be read instead: they say it all, or have been edited since.
    pub(super) fn restored(&mut self, mut shell: Item, part: &Part<'a>) -> Read<Option<Item>> {
        let schema = part.schema;
        let children: Vec<&'a Value> = match shell.r#type {
            ItemType::Object | ItemType::List | ItemType::Tuple => return Ok(None),
            ItemType::Map => schema.get("additionalProperties").into_iter().collect(),
            ItemType::Choice => {
                let all = schema["anyOf"].as_array().map_or(&[][..], Vec::as_slice);
                let added = usize::from(shell.nullable) + usize::from(shell.allow_other_types);
                all[..all.len().saturating_sub(added)].iter().collect()
            }
            _ => Vec::new(),
        };
        for (index, child) in children.iter().enumerate() {
            let step = if shell.r#type == ItemType::Map { "*".to_owned() } else { index.to_string() };
            shell.items.extend(self.child(&step, &[part.inner(child)])?);
        }
        shell.element = shell.items.pop_if(|_| shell.r#type == ItemType::Map).map(Box::new);
        let (rules, _) = write::rules(&shell, children.into_iter().cloned().collect());
        let is_untouched = keywords::rules(schema).all(|key| rules.contains_key(key))
            && rules.iter().all(|(key, it)| schema.get(key).is_some_and(|found| is_same(found, it)));
        if !is_untouched {
            self.skip("The type and the fx in $comment, since the keywords beside it have been changed");
        }
        Ok(is_untouched.then_some(shell))
    }
}
