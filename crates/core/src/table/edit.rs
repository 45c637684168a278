//! The edits of fields that reach further than one setting. Each follows every reference to the field.

use super::{Field, Key, Table, sync_rule};
use crate::sql::{Dialect, KEYWORDS, mentions, replace_names};

/// What has a list of fields and a primary key: a table, or a staging entity.
pub trait Fielded {
    fn fields_and_key(&self) -> (&[Field], &[String]);
    fn fields_and_key_mut(&mut self) -> (&mut Vec<Field>, &mut Vec<String>);
    fn rename_references(&mut self, old: &str, new: &str);
    /// Removes what cannot do without a field. A formula that uses it stays, as an error for the user to mend.
    fn remove_references(&mut self, name: &str);

    fn rename_field(&mut self, index: usize, name: &str) {
        let (fields, _) = self.fields_and_key_mut();
        let Some(field) = fields.get_mut(index) else { return };
        let old = std::mem::replace(&mut field.name, name.to_owned());
        // A name that another field has too goes on meaning that one.
        if !old.is_empty() && fields.iter().all(|field| field.name != old) {
            fields[index].formerly.record(&old, name);
            self.rename_references(&old, name);
        }
    }

    fn remove_field(&mut self, index: usize) {
        let (fields, key) = self.fields_and_key_mut();
        let Some(Field { name, .. }) = (index < fields.len()).then(|| fields.remove(index)) else { return };
        if !name.is_empty() && fields.iter().all(|field| field.name != name) {
            key.retain(|part| *part != name);
            self.remove_references(&name);
        }
    }

    /// Adds a field at the end of the primary key, or takes it out.
    fn set_in_primary_key(&mut self, index: usize, is_in: bool) {
        let (fields, key) = self.fields_and_key_mut();
        let Some(field) = fields.get_mut(index) else { return };
        if !is_in {
            key.retain(|name| *name != field.name);
        } else if !key.contains(&field.name) {
            field.mandatory = true;
            key.push(field.name.clone());
        }
    }
}

impl Fielded for Table {
    fn fields_and_key(&self) -> (&[Field], &[String]) {
        (&self.fields, &self.primary_key)
    }

    fn fields_and_key_mut(&mut self) -> (&mut Vec<Field>, &mut Vec<String>) {
        (&mut self.fields, &mut self.primary_key)
    }

    fn rename_references(&mut self, old: &str, new: &str) {
        let own = (self.schema.clone(), self.name.clone());
        let keys = self.unique_keys.iter_mut().map(|key| &mut key.fields).chain([&mut self.primary_key]);
        let indexes = self.indexes.iter_mut().flat_map(|index| [&mut index.fields, &mut index.descending]);
        let relations = self.relations.iter_mut().flat_map(|relation| {
            let is_to_itself =
                relation.table == own.1 && relation.schema.as_ref().is_none_or(|schema| *schema == own.0);
            [Some(&mut relation.from), is_to_itself.then_some(&mut relation.to)].into_iter().flatten()
        });
        let deleting =
            self.logical_delete.iter_mut().flat_map(|it| [&mut it.field, &mut it.time_field, &mut it.user_field]);
        let names = keys.chain(indexes).chain(relations).flatten().chain(deleting);
        let names = names.chain(self.version.iter_mut().map(|it| &mut it.field));
        for name in names.chain(self.record_changed.iter_mut().map(|it| &mut it.field)).filter(|name| *name == old) {
            new.clone_into(name);
        }

        let (dialect, written) = (self.dialect, name_in_expression(new, self.dialect));
        let formulas = self.fields.iter_mut().map(|field| &mut field.formula);
        let conditions = self.indexes.iter_mut().map(|index| &mut index.condition);
        for text in formulas.chain(conditions).chain(self.checks.iter_mut().map(|check| &mut check.expression)) {
            rename_in_expression(text, dialect, old, new);
        }
        for counter in self.fields.iter_mut().filter_map(|field| field.counter.as_mut()) {
            counter.condition = rename_parameter(&counter.condition, old, &written);
        }
        if let Some(sync) = &mut self.sync {
            sync.rule = sync_rule::rename_field(&sync.rule, old, new);
        }
    }

    fn remove_references(&mut self, name: &str) {
        let name = name.to_owned();
        let is_used = |text: &str| mentions(text, self.dialect, &name);
        self.checks.retain(|check| !is_used(&check.expression));
        self.indexes.retain(|index| !index.fields.contains(&name) && !is_used(&index.condition));
        self.unique_keys.retain(|Key { fields, .. }| !fields.contains(&name));
        let mut relations = std::mem::take(&mut self.relations);
        relations
            .retain(|it| !it.from.contains(&name) && (it.target(self) != self.full_name() || !it.to.contains(&name)));
        self.relations = relations;
        self.version.take_if(|it| it.field == name);
        self.record_changed.take_if(|it| it.field == name);
        self.logical_delete.take_if(|it| it.field == name);
        let parts = self.logical_delete.iter_mut().flat_map(|it| [&mut it.time_field, &mut it.user_field]);
        parts.filter(|part| **part == name).for_each(String::clear);
    }
}

pub(crate) fn rename_in_expression(text: &mut String, dialect: Dialect, old: &str, new: &str) {
    if mentions(text, dialect, old) {
        *text = replace_names(text, dialect, |name| {
            name.eq_ignore_ascii_case(old).then(|| name_in_expression(new, dialect))
        });
    }
}

/// In quotes unless it is a plain word that means nothing else.
pub fn name_in_expression(name: &str, dialect: Dialect) -> String {
    let is_word = name.chars().all(|character| character.is_alphanumeric() || character == '_')
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name));
    let quote = if dialect.has_backslash_escapes() { "`" } else { "\"" };
    if is_word { name.to_owned() } else { format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2))) }
}

fn rename_parameter(text: &str, old: &str, new: &str) -> String {
    let mut parts = text.split(':');
    let rename = |part: &str| {
        let rest =
            part.strip_prefix(old).filter(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'));
        rest.map_or_else(|| format!(":{part}"), |rest| format!(":{new}{rest}"))
    };
    parts.next().map(str::to_owned).into_iter().chain(parts.map(rename)).collect()
}
