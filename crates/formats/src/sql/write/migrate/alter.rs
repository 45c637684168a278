//! A leg in PostgreSQL or MySQL. What stands in a change's way is taken down first, and put up again at the end.

use std::collections::HashMap;

use schemawright_core::sql::Dialect::Mysql;
use schemawright_core::table::{Field, Relation, TableName};

use super::{Leg, Pair, columns, drops, renames};
use crate::sql::write::constraints::{Class, Constraint};
use crate::sql::write::create::Creator;

/// What happens to one table. The columns go by their new names.
struct Plan<'a> {
    pair: Pair<'a>,
    /// The columns that are dropped, whether or not they are then added again.
    gone: Vec<&'a str>,
    /// Those, and the columns that change in a way which their constraints cannot sit out.
    disturbed: Vec<&'a str>,
    /// Each as it is in the database and under the new names, with whether it is taken down.
    rules: Vec<(Constraint, Constraint, bool)>,
}

pub(super) fn statements(leg: &Leg<'_>) -> Vec<String> {
    let mut plans: Vec<Plan<'_>> = leg.pairs.iter().map(|&pair| Plan::new(pair)).collect();
    let unsettled: HashMap<_, _> =
        plans.iter().map(|plan| (plan.pair.old.fitted.table.full_name(), plan.unsettled())).collect();
    let is_unsettled = |table: TableName<'_>, names: &[String]| {
        unsettled.get(&table).is_some_and(|columns| columns.iter().any(|it| names.contains(it)))
    };
    for plan in &mut plans {
        let table = &plan.pair.old.fitted.table;
        plan.add_foreign_keys(|it| is_unsettled(table.full_name(), &it.from) || is_unsettled(it.target(table), &it.to));
    }
    let (is_key, each) = (|class| class == Class::ForeignKey, || plans.iter());
    let mut statements: Vec<String> = each().flat_map(|plan| plan.take_down(is_key)).collect();
    for plan in each() {
        statements.extend(drops::trigger(plan.pair.actual).filter(|_| plan.pair.has_other_trigger()));
        statements.extend(columns::stop_counter(plan.pair).filter(|_| plan.restarts_counter()));
        statements.extend(plan.take_down(|class| !is_key(class)).chain(plan.drop_columns(true)));
    }
    statements.extend(
        leg.dropped
            .iter()
            .flat_map(|&table| drops::trigger(table).into_iter().chain([format!("DROP TABLE {}", table.name())])),
    );
    statements.extend(renames::tables(leg));
    statements.extend(each().flat_map(Plan::alter));
    statements.extend(leg.created.iter().flat_map(Creator::statements));
    let created =
        leg.created.iter().flat_map(|&table| table.foreign_keys().map(|key| put_up(table, &key)).collect::<Vec<_>>());
    let keys = each().flat_map(|plan| {
        plan.missing(plan.pair.new.foreign_keys().collect()).into_iter().map(|key| put_up(plan.pair.new, &key))
    });
    statements.into_iter().chain(keys).chain(created).chain(renames::translations(leg)).collect()
}

/// All but the foreign keys.
fn rules(table: Creator<'_>) -> Vec<Constraint> {
    let indexes = table.fitted.table.indexes.iter().map(|index| Constraint {
        class: Class::Index,
        name: index.name.clone(),
        columns: [index.fields.clone(), table.mentioned(&index.condition)].concat(),
        sql: table.create_index(index),
    });
    table.constraints().into_iter().chain(indexes).collect()
}

fn put_up(table: Creator<'_>, rule: &Constraint) -> String {
    if rule.class == Class::Index { rule.sql.clone() } else { format!("ALTER TABLE {} ADD {}", table.name(), rule.sql) }
}

impl Pair<'_> {
    pub(super) fn has_other_trigger(self) -> bool {
        self.actual.version_trigger() != self.new.version_trigger()
    }
}

impl<'a> Plan<'a> {
    fn new(pair @ Pair { actual, old, new }: Pair<'a>) -> Self {
        let (is_mysql, mut gone, mut disturbed, mut renamed) =
            (new.spelling.dialect == Mysql, Vec::new(), Vec::new(), Vec::new());
        let mut fields: Vec<_> = actual.fitted.columns().zip(old.fitted.columns()).collect();
        fields.sort_by_key(|(_, field)| field.is_virtual());
        for (Field { name: was, .. }, field) in fields {
            let later = new.fitted.columns().find(|it| it.name == field.name);
            let is_shaken =
                old.mentioned(&field.formula).iter().any(|it| disturbed.contains(&&**it) || renamed.contains(it));
            let is_gone = later.is_none_or(|it| {
                (field.is_virtual() || it.is_virtual()) && (is_shaken || new.column(it) != old.column(field))
            });
            let is_altered = |it: &Field| {
                if is_mysql {
                    new.column(it) != old.column(field)
                } else {
                    new.spelling.column_type(it) != old.spelling.column_type(field)
                }
            };
            gone.extend(is_gone.then_some(&*field.name));
            disturbed.extend((is_gone || later.is_some_and(is_altered)).then_some(&*field.name));
            // MySQL renames no column that a check or a formula uses.
            renamed.extend((is_mysql && *was != field.name).then(|| field.name.clone()));
        }
        let wanted = rules(new);
        let is_in_the_way = |rule: &Constraint| {
            let blocks = |it: &String| {
                gone.contains(&&**it)
                    || (rule.class >= Class::Index && (disturbed.contains(&&**it) || renamed.contains(it)))
            };
            !wanted.contains(rule) || rule.columns.iter().any(blocks)
        };
        let rules = rules(actual)
            .into_iter()
            .zip(rules(old))
            .map(|(actual, old)| (actual, old.clone(), is_in_the_way(&old)))
            .collect();
        let mut plan = Self { pair, gone, disturbed, rules };
        plan.take_lookalikes_along();
        plan
    }

    /// Its columns on which a foreign key, from here or to here, cannot stay.
    fn unsettled(&self) -> Vec<String> {
        let keys = self
            .rules
            .iter()
            .filter(|(_, rule, is_down)| *is_down && rule.class != Class::Check)
            .flat_map(|(_, rule, _)| rule.columns.clone());
        keys.chain(self.disturbed.iter().map(|&it| it.to_owned())).collect()
    }

    fn add_foreign_keys(&mut self, is_unsettled: impl Fn(&Relation) -> bool) {
        let Pair { actual, old, new } = self.pair;
        for (before, relation) in actual.fitted.table.relations.iter().zip(&old.fitted.table.relations) {
            let Some((before, key)) = actual.foreign_key(before).zip(old.foreign_key(relation)) else { continue };
            let is_down = is_unsettled(relation) || new.foreign_keys().all(|it| it != key);
            self.rules.push((before, key, is_down));
        }
        self.take_lookalikes_along();
    }

    /// What has no name is found by its columns, so all that are alike go and come back together.
    fn take_lookalikes_along(&mut self) {
        let look = |rule: &Constraint| drops::look(rule, self.pair.new.spelling.dialect);
        let looks: Vec<_> = self
            .rules
            .iter()
            .filter(|(rule, _, is_down)| *is_down && rule.name.is_empty())
            .map(|(rule, ..)| look(rule))
            .collect();
        self.rules.iter_mut().for_each(|(rule, _, is_down)| *is_down |= looks.contains(&look(rule)));
    }

    fn take_down(&self, is_due: impl Fn(Class) -> bool) -> impl Iterator<Item = String> {
        let mut due: Vec<&Constraint> = self
            .rules
            .iter()
            .filter(|(rule, _, is_down)| *is_down && is_due(rule.class))
            .map(|(rule, ..)| rule)
            .collect();
        due.sort_by_key(|rule| rule.name.is_empty());
        let mut statements: Vec<String> =
            due.into_iter().flat_map(|rule| drops::rule(self.pair.actual, rule)).collect();
        statements.dedup();
        statements.into_iter()
    }

    /// The virtual ones go first, under the table's old names. The others go last, so that the table is never empty.
    fn drop_columns(&self, are_virtual: bool) -> Vec<String> {
        let Pair { actual, old, new } = self.pair;
        let mut fields: Vec<_> = actual.fitted.columns().zip(old.fitted.columns()).collect();
        let is_due = |it: &Field| {
            self.gone.contains(&&*it.name)
                && (it.is_virtual() || new.fitted.table.field(&it.name).is_some()) == are_virtual
        };
        fields.retain(|(_, it)| is_due(it));
        fields.sort_by_key(|(_, it)| it.is_virtual());
        let statement = |(before, after): (&Field, &Field)| {
            let (table, field) = if are_virtual { (actual, before) } else { (new, after) };
            format!("ALTER TABLE {} DROP COLUMN {}", table.name(), table.spelling.identifier(&field.name))
        };
        fields.into_iter().rev().map(statement).collect()
    }

    /// MySQL lets a counter be without its key at no time.
    fn restarts_counter(&self) -> bool {
        let Pair { old, new, .. } = self.pair;
        let counted =
            |table: Creator<'a>| table.fitted.columns().find(|it| table.fitted.is_identity(it)).map(|it| &it.name);
        let is_key_down = |name: &String| {
            self.rules
                .iter()
                .any(|(_, rule, is_down)| *is_down && rule.class <= Class::CounterKey && rule.columns.contains(name))
        };
        new.spelling.dialect == Mysql && (counted(old) != counted(new) || counted(old).is_some_and(is_key_down))
    }

    fn missing(&self, mut wanted: Vec<Constraint>) -> Vec<Constraint> {
        wanted.retain(|rule| !self.rules.iter().any(|(_, standing, is_down)| !is_down && standing == rule));
        wanted
    }

    fn alter(&self) -> Vec<String> {
        let (pair @ Pair { old, new, .. }, is_gone) = (self.pair, |name: &str| self.gone.contains(&name));
        let was_dropped = |name: &str| {
            is_gone(name)
                && old
                    .fitted
                    .table
                    .field(name)
                    .is_some_and(|it| it.is_virtual() || new.fitted.table.field(name).is_some())
        };
        let mut statements = renames::columns(pair, was_dropped);
        let (mut fields, mut missing): (Vec<&Field>, _) = (new.fitted.columns().collect(), self.missing(rules(new)));
        fields.sort_by_key(|field| {
            (
                field.is_virtual() || old.fitted.table.field(&field.name).is_some_and(Field::is_virtual),
                new.fitted.is_identity(field),
            )
        });
        for field in fields {
            let before = old.fitted.columns().find(|it| it.name == field.name && !is_gone(&it.name));
            if self.restarts_counter() && new.fitted.is_identity(field) {
                let keys = missing
                    .extract_if(.., |it| it.class <= Class::CounterKey && it.columns[0] == field.name)
                    .map(|it| format!(", ADD {}", it.sql));
                statements.push(columns::define(new, field, before.is_some()) + &keys.collect::<String>());
            } else {
                statements.extend(
                    before.map_or_else(|| columns::add(pair, field), |before| columns::change(pair, before, field)),
                );
            }
        }
        statements.extend(self.drop_columns(false).into_iter().chain(missing.iter().map(|rule| put_up(new, rule))));
        statements.extend(columns::descriptions(pair, &self.gone));
        statements.extend(new.version_trigger().into_iter().filter(|_| pair.has_other_trigger()));
        statements
    }
}
