//! The edits of a table that reach further than one setting. Each follows every reference within the table.

use super::{Field, Key, Table, sync_rule};
use crate::sql::{Dialect, mentions, replace_names};

impl Table {
    pub fn rename_field(&mut self, index: usize, name: &str) {
        let Some(field) = self.fields.get_mut(index) else { return };
        let old = std::mem::replace(&mut field.name, name.to_owned());
        // A name that another field has too goes on meaning that one.
        if !old.is_empty() && self.field(&old).is_none() {
            self.fields[index].formerly.record(&old, name);
            self.rename_references(&old, name);
        }
    }

    pub(super) fn rename_references(&mut self, old: &str, new: &str) {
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
            if mentions(text, dialect, old) {
                *text = replace_names(text, dialect, |name| name.eq_ignore_ascii_case(old).then(|| written.clone()));
            }
        }
        for counter in self.fields.iter_mut().filter_map(|field| field.counter.as_mut()) {
            counter.condition = rename_parameter(&counter.condition, old, &written);
        }
        if let Some(sync) = &mut self.sync {
            sync.rule = sync_rule::rename_field(&sync.rule, old, new);
        }
    }

    /// Also removes the keys, indexes, checks, relations and behaviour that cannot do without the field. A formula that
    /// uses it stays, as an error for the user to mend.
    pub fn remove_field(&mut self, index: usize) {
        let Some(Field { name, .. }) = (index < self.fields.len()).then(|| self.fields.remove(index)) else { return };
        if name.is_empty() || self.field(&name).is_some() {
            return;
        }
        let is_used = |text: &str| mentions(text, self.dialect, &name);
        self.checks.retain(|check| !is_used(&check.expression));
        self.indexes.retain(|index| !index.fields.contains(&name) && !is_used(&index.condition));
        self.primary_key.retain(|part| *part != name);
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

    /// Adds a field at the end of the primary key, or takes it out.
    pub fn set_in_primary_key(&mut self, index: usize, is_in: bool) {
        let Some(field) = self.fields.get_mut(index) else { return };
        if !is_in {
            self.primary_key.retain(|name| *name != field.name);
        } else if !self.primary_key.contains(&field.name) {
            field.mandatory = true;
            self.primary_key.push(field.name.clone());
        }
    }
}

/// In quotes unless it is a plain word that means nothing else.
fn name_in_expression(name: &str, dialect: Dialect) -> String {
    const KEYWORDS: &str = "and as between case cast else end false in is like not null or then true when";
    let is_word = name.chars().all(|character| character.is_alphanumeric() || character == '_')
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && !KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(name));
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
