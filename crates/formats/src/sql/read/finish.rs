//! What can be settled only once the whole script is read, so that every table comes out without errors.

use std::collections::HashMap;

use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::formerly::Formerly;
use schemawright_core::path::{Path, Step};
use schemawright_core::sql::{Expression, Operator};
use schemawright_core::table::{Action, Catalog, Counter, CounterSource, FieldType, Table};

use super::{Name, Outcome, Reader, key};

/// Giving one thing up can leave another without its footing, but not for long.
const ROUNDS: usize = 4;

impl Reader {
    pub(super) fn settle(&mut self) -> Vec<(Table, usize)> {
        let mut tables: Vec<(Table, usize)> = std::mem::take(&mut self.tables).into_iter().flatten().collect();
        for (table, _) in &mut tables {
            self.settle_enumerations(table);
            spell_as_declared(table);
            gather_allowed_values(table);
            self.settle_counters(table);
        }
        aim_relations(&mut tables);
        for round in 0..=ROUNDS {
            let catalog = Catalog::new(tables.iter().map(|(table, _)| table), None);
            let problems: Vec<Vec<Diagnostic>> =
                tables.iter().map(|(table, _)| table.check(&Path::default(), &catalog)).collect();
            let is_last = !problems.iter().flatten().any(Diagnostic::is_error);
            let mut problems = problems.into_iter();
            tables.retain_mut(|(table, at)| {
                self.at = *at;
                let mut problems = problems.next().unwrap_or_default();
                problems.retain(|it| it.is_error() || is_last);
                // What follows a part that is given up takes its position, so a part's other errors wait for the next round.
                problems.dedup_by(|later, earlier| {
                    !is_last && is_listed(later) && later.path.0.get(..2) == earlier.path.0.get(..2)
                });
                problems.iter().rev().all(|problem| self.mend(table, problem, round < ROUNDS))
            });
            if is_last {
                break;
            }
        }
        tables
    }

    /// Gives up what has the problem. False if that is the table itself.
    fn mend(&mut self, table: &mut Table, problem: &Diagnostic, may_give_up: bool) -> bool {
        if !problem.is_error() {
            self.approximate(format!("{}: {}", table.name, problem.message));
        } else if let Some(part) = give_up(table, &problem.path).filter(|_| may_give_up) {
            self.skip(format!("{part} of {}: {}", table.name, problem.message));
        } else {
            self.remark(Outcome::Unreadable, format!("The table {}: {}", table.name, problem.message));
            return false;
        }
        true
    }

    fn settle_counters(&self, table: &mut Table) {
        for field in &mut table.fields {
            let is_row_id = table.primary_key == [field.name.as_str()]
                && self.row_ids.contains(&(table.name.clone(), field.name.clone()));
            let is_inherited = table.relations.iter().any(|relation| relation.from.contains(&field.name));
            if is_row_id && !is_inherited && !field.has_default() {
                field.counter.get_or_insert_default();
            }
            let Some(counter) = field.counter.as_mut().filter(|counter| counter.from == CounterSource::Sequence) else {
                continue;
            };
            let found = [table.schema.clone(), String::new()]
                .into_iter()
                .find_map(|it| self.sequences.get(&key(&(it, counter.name.clone()))));
            match found {
                Some((steps, true)) => *counter = steps.clone(),
                Some((steps, false)) => {
                    *counter = Counter { start: steps.start, increment: steps.increment, ..counter.clone() }
                }
                None => {}
            }
        }
    }
}

/// SQL finds a column whatever the case, but a model names it exactly.
fn spell_as_declared(table: &mut Table) {
    let mut lists = vec![&mut table.primary_key];
    lists.extend(table.unique_keys.iter_mut().map(|key| &mut key.fields));
    lists.extend(table.indexes.iter_mut().flat_map(|index| [&mut index.fields, &mut index.descending]));
    lists.extend(table.relations.iter_mut().map(|relation| &mut relation.from));
    for name in lists.into_iter().flatten() {
        if let Some(field) = table.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name)) {
            name.clone_from(&field.name);
        }
    }
    table.formerly = Formerly::default();
    for field in &mut table.fields {
        field.mandatory |= table.primary_key.contains(&field.name);
        field.formerly = Formerly::default();
    }
}

/// A check that only lists a field's values is an enumeration.
fn gather_allowed_values(table: &mut Table) {
    fn listing(expression: &Expression) -> Option<(&str, Vec<&str>)> {
        if let Expression::Binary(Operator::Or, sides) = expression {
            let ((name, left), (other, right)) = (listing(&sides[0])?, listing(&sides[1])?);
            return (name == other).then(|| (name, [left, right].concat()));
        }
        let operands = matches!(expression, Expression::In(..) | Expression::Binary(Operator::Equal, _))
            .then(|| expression.operands())?;
        let subject = if let Expression::Cast(inner, FieldType::Text) = operands[0] { inner } else { operands[0] };
        let Expression::Field(name) = subject else { return None };
        Some((name, operands[1..].iter().map(|value| value.constant()).collect::<Option<_>>()?))
    }
    table.checks.retain(|check| {
        let expression = Expression::parse(&check.expression, table.dialect).ok();
        let Some((name, values)) = expression.as_ref().and_then(listing) else { return true };
        let field = table
            .fields
            .iter_mut()
            .find(|field| field.name.eq_ignore_ascii_case(name) && field.allowed_values.is_empty());
        let field = field.filter(|field| values.iter().all(|value| field.field_type.read(value).is_ok()));
        field
            .map(|field| field.allowed_values = values.iter().map(|value| field.field_type.literal(value)).collect())
            .is_none()
    });
}

fn aim_relations(tables: &mut [(Table, usize)]) {
    let positions: HashMap<Name, usize> =
        tables.iter().enumerate().map(|(at, (it, _))| (key(&(it.schema.clone(), it.name.clone())), at)).collect();
    for position in 0..tables.len() {
        let mut relations = std::mem::take(&mut tables[position].0.relations);
        let table = &tables[position].0;
        for relation in &mut relations {
            let schemas = [relation.target(table).schema, ""].map(str::to_owned);
            let Some(&found) =
                schemas.into_iter().find_map(|schema| positions.get(&key(&(schema, relation.table.clone()))))
            else {
                if relation.to.is_empty() {
                    relation.to.clone_from(&relation.from);
                }
                continue;
            };
            let target = &tables[found].0;
            relation.aim(&table.schema, &target.schema, &target.name);
            let declared = |name: &String| target.field_like(name).map_or(name, |field| &field.name).clone();
            relation.to =
                if relation.to.is_empty() { &target.primary_key } else { &relation.to }.iter().map(declared).collect();
        }
        tables[position].0.relations = relations;
    }
}

/// Whether it is about a key, an index, a check or a relation.
fn is_listed(problem: &Diagnostic) -> bool {
    matches!(problem.path.0.as_slice(), [Step::Key(list), Step::Index(_), ..] if list != "fields")
}

/// Removes the part of the table that `path` is in, and says what that was. None if the table cannot do without it.
fn give_up(table: &mut Table, path: &Path) -> Option<String> {
    fn remove<T>(list: &mut Vec<T>, index: usize, what: &str) -> String {
        (index < list.len()).then(|| list.remove(index));
        what.to_owned()
    }
    let (list, index, setting) = match path.0.as_slice() {
        [Step::Key(list), ..] if list == "primaryKey" => {
            table.primary_key.clear();
            return Some("The primary key".to_owned());
        }
        [Step::Key(list), Step::Index(index), Step::Key(setting), ..] => (list.as_str(), *index, setting.as_str()),
        _ => return None,
    };
    Some(match (list, setting) {
        ("uniqueKeys", _) => remove(&mut table.unique_keys, index, "A unique key"),
        ("indexes", _) => remove(&mut table.indexes, index, "An index"),
        ("checks", _) => remove(&mut table.checks, index, "A check"),
        ("relations", "onDelete" | "onUpdate") => {
            let relation = table.relations.get_mut(index)?;
            *if setting == "onDelete" { &mut relation.on_delete } else { &mut relation.on_update } = Action::NoAction;
            "A foreign key's action".to_owned()
        }
        ("relations", _) => remove(&mut table.relations, index, "A foreign key"),
        (_, "name") => remove(&mut table.fields, index, "A column"),
        _ => {
            let field = table.fields.get_mut(index)?;
            match setting {
                "type" => field.field_type = field.field_type.with_decimals(None).with_length(None),
                "nativeType" => field.native_type.clear(),
                "default" => field.default = None,
                "defaultExpression" => field.default_expression.clear(),
                "allowedValues" => field.allowed_values.clear(),
                "virtual" => field.formula.clear(),
                "counter" => field.counter = None,
                "uuid" => (field.uuid, field.default_expression) = (false, "uuid()".to_owned()),
                _ => field.stamp_on_update = false,
            }
            format!("The setting \"{setting}\" in the field {}", field.name)
        }
    })
}
