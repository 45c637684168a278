//! A staging model as the tests that are run on its rows, here and in a warehouse.

use rustc_hash::FxHashSet;

use super::keys::{self, KeyPlan};
use crate::formula::Formula;
use crate::report::Rule;
use crate::staging::{Action, Staging, StagingEntity, Timeline};
use crate::table::{Family, Field, FieldType};

/// One rule of one entity. Everything else refers to it by its position in the plan.
pub struct Test {
    pub rule: Rule,
    /// Those that it is about, the one to blame first.
    pub fields: Vec<usize>,
    /// What a violation has as its path.
    pub path: String,
    /// What a handling calls it.
    pub name: String,
    /// A JSON Pointer into the model.
    pub item: String,
    pub action: Action,
    /// None if it is only a finding, which makes no row invalid and refuses nothing.
    pub threshold: Option<u32>,
}

#[derive(Default)]
pub struct Plan {
    pub name: String,
    pub fields: Vec<Field>,
    /// For each field, whether any rule needs its value once its type has been checked.
    pub is_needed: Vec<bool>,
    pub tests: Vec<Test>,
    pub computed: Vec<(usize, Formula)>,
    pub allowed: Vec<(usize, FxHashSet<String>)>,
    pub mandatory: Vec<usize>,
    empty_values: Vec<String>,
    empty_values_in_text: bool,
    /// Each with its text and its test, as are the checks. A filter's test is for the rows on which it cannot be worked out.
    pub filters: Vec<(Formula, String, usize)>,
    pub checks: Vec<(Formula, String, usize)>,
    /// What the ledger keeps of each row.
    pub keys: Vec<KeyPlan>,
    pub unique: Vec<KeyTest>,
    pub timeline: Option<TimelinePlan>,
}

#[derive(Clone, Copy)]
pub struct KeyTest {
    pub key: usize,
    pub test: usize,
}

pub struct TimelinePlan {
    pub key: usize,
    pub from: usize,
    pub to: usize,
    pub order: usize,
    pub overlap: usize,
    pub gap: Option<usize>,
}

/// Each row of one entity needs a row of another with the same key: its parent, or a child.
pub struct Link {
    pub entity: usize,
    pub need: KeyTest,
    pub provider: usize,
    pub provider_key: usize,
}

/// The tests that every plan starts with, and then those that each field has.
const OF_ROWS: [Rule; 2] = [Rule::Syntax, Rule::Nested];
const OF_FIELDS: [Rule; 4] = [Rule::Type, Rule::Length, Rule::AllowedValues, Rule::Mandatory];
const UNSOUND: &str = "The model has errors.";

/// One plan for each entity. The model must have no errors.
pub fn compile(model: &Staging) -> Result<(Vec<Plan>, Vec<Link>), String> {
    let mut planners: Vec<_> = model
        .entities
        .iter()
        .enumerate()
        .map(|(index, entity)| Planner::new(entity, index))
        .collect::<Result<_, _>>()?;
    let mut links = Vec::new();
    for (child, entity) in model.entities.iter().enumerate() {
        for (index, relation) in entity.parents.iter().enumerate() {
            let parent = model.position(&relation.entity).ok_or(UNSOUND)?;
            let ends = [(child, &relation.from[..]), (parent, relation.target_fields(&model.entities[parent]))];
            let ways = [
                (relation.parent_exists, Rule::ParentExists, ends),
                (relation.child_exists, Rule::ChildExists, [ends[1], ends[0]]),
            ];
            for (_, rule, [(entity, own), (provider, provided)]) in ways.into_iter().filter(|(is_on, ..)| *is_on) {
                let need = planners[entity].key_test(rule, own, "", format!("/entities/{child}/parents/{index}"))?;
                links.push(Link { entity, need, provider, provider_key: planners[provider].key(provided, false)? });
            }
        }
    }
    Ok((planners.into_iter().map(Planner::finish).collect(), links))
}

impl Plan {
    /// What stands for no value in a field of this type.
    pub fn placeholders(&self, of: FieldType) -> &[String] {
        if of.family() != Family::Text || self.empty_values_in_text { &self.empty_values } else { &[] }
    }

    pub fn row_test(rule: Rule) -> usize {
        OF_ROWS.iter().position(|&it| it == rule).unwrap_or(0)
    }

    pub fn field_test(field: usize, rule: Rule) -> usize {
        OF_ROWS.len() + field * OF_FIELDS.len() + OF_FIELDS.iter().position(|&it| it == rule).unwrap_or(0)
    }
}

struct Planner<'a> {
    entity: &'a StagingEntity,
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn new(entity: &'a StagingEntity, index: usize) -> Result<Self, String> {
        let (at, mut fields) = (format!("/entities/{index}"), entity.fields.clone());
        let is_start = |name: &String| entity.timeline.as_ref().is_some_and(|timeline| timeline.from == *name);
        for field in &mut fields {
            field.mandatory |= entity.primary_key.contains(&field.name) || is_start(&field.name);
        }
        let mut planner = Self {
            entity,
            plan: Plan {
                name: entity.name.clone(),
                fields,
                empty_values: entity.empty_values.clone(),
                empty_values_in_text: entity.empty_values_in_text,
                ..Plan::default()
            },
        };
        for rule in OF_ROWS {
            planner.test(rule, Vec::new(), "", at.clone());
        }
        for position in 0..entity.fields.len() {
            planner.field(position, &at)?;
        }
        for (index, filter) in entity.filters.iter().enumerate() {
            let formula = Formula::condition(filter, &entity.fields)?;
            let test = planner.test(Rule::Check, formula.inputs.clone(), "", format!("{at}/filters/{index}"));
            planner.plan.filters.push((formula, filter.clone(), test));
        }
        for (index, check) in entity.checks.iter().enumerate() {
            let formula = Formula::condition(&check.expression, &entity.fields)?;
            let test = planner.test(
                Rule::Check,
                formula.inputs.clone(),
                &check.name,
                format!("{at}/checks/{index}/expression"),
            );
            planner.plan.checks.push((formula, check.expression.clone(), test));
        }
        let primary = (Rule::PrimaryKey, &entity.primary_key, "", format!("{at}/primaryKey"));
        let alternate =
            entity.unique_keys.iter().enumerate().map(|(index, key)| {
                (Rule::UniqueKey, &key.fields, &*key.name, format!("{at}/uniqueKeys/{index}/fields"))
            });
        for (rule, fields, name, item) in
            std::iter::once(primary).chain(alternate).filter(|(_, fields, ..)| !fields.is_empty())
        {
            let test = planner.key_test(rule, fields, name, item)?;
            planner.plan.unique.push(test);
        }
        planner.plan.timeline = entity.timeline.as_ref().map(|timeline| planner.timeline(timeline, &at)).transpose()?;
        Ok(planner)
    }

    fn finish(self) -> Plan {
        let (plan, mut is_needed) = (self.plan, vec![false; self.entity.fields.len()]);
        let conditions = plan.filters.iter().chain(&plan.checks).map(|(it, ..)| it);
        let inputs = conditions.chain(plan.computed.iter().map(|(_, it)| it)).flat_map(|formula| &formula.inputs);
        let compared = plan.keys.iter().flat_map(|key| &key.fields).map(|(field, _)| field);
        let periods = plan.timeline.iter().flat_map(|timeline| [&timeline.from, &timeline.to]);
        let judged = plan.mandatory.iter().chain(plan.allowed.iter().map(|(field, _)| field));
        inputs.chain(compared).chain(periods).chain(judged).for_each(|&field| is_needed[field] = true);
        Plan { is_needed, ..plan }
    }

    fn field(&mut self, position: usize, at: &str) -> Result<(), String> {
        let field = &self.entity.fields[position];
        let keys = if field.is_virtual() { ["virtual", "type"] } else { ["type"; 2] }
            .into_iter()
            .chain(["allowedValues", "mandatory"]);
        for (rule, key) in OF_FIELDS.into_iter().zip(keys) {
            self.test(rule, vec![position], "", format!("{at}/fields/{position}/{key}"));
        }
        if field.is_virtual() {
            self.plan.computed.push((position, Formula::of_field(&self.entity.fields, position)?));
        }
        if !field.allowed_values.is_empty() {
            let values = field.allowed_values.iter().flat_map(|value| field.field_type.read(value.as_str()));
            self.plan.allowed.push((
                position,
                values.map(|value| keys::comparable(field.field_type, &value).into_owned()).collect(),
            ));
        }
        self.plan.mandatory.extend(self.plan.fields[position].mandatory.then_some(position));
        Ok(())
    }

    fn timeline(&mut self, timeline: &Timeline, at: &str) -> Result<TimelinePlan, String> {
        let [from, to] = [&timeline.from, &timeline.to].map(|name| self.entity.position(name).ok_or(UNSOUND));
        let (from, to, key) = (from?, to?, self.key(&timeline.key, true)?);
        for end in [from, to] {
            // A finer value could not be told from its neighbour.
            let field_type = &mut self.plan.fields[end].field_type;
            *field_type = field_type.with_decimals(field_type.decimals().or(Some(7)));
        }
        let mut test = |rule, field, key: &str| self.test(rule, vec![field], "", format!("{at}/timeline/{key}"));
        let (order, overlap) = (test(Rule::TimelineOrder, to, "to"), test(Rule::TimelineOverlap, from, "from"));
        Ok(TimelinePlan {
            key,
            from,
            to,
            order,
            overlap,
            gap: timeline.gaps.then(|| test(Rule::TimelineGap, from, "gaps")),
        })
    }

    fn key(&mut self, names: &[String], nulls_match: bool) -> Result<usize, String> {
        let field = |name: &String| self.entity.position(name).map(|it| (it, self.entity.fields[it].field_type));
        let key = KeyPlan { fields: names.iter().map(field).collect::<Option<_>>().ok_or(UNSOUND)?, nulls_match };
        let known = self.plan.keys.iter().position(|known| *known == key);
        self.plan.keys.extend(known.is_none().then_some(key));
        Ok(known.unwrap_or(self.plan.keys.len() - 1))
    }

    fn key_test(&mut self, rule: Rule, names: &[String], name: &str, item: String) -> Result<KeyTest, String> {
        let key = self.key(names, false)?;
        let fields = self.plan.keys[key].fields.iter().map(|&(field, _)| field).collect();
        Ok(KeyTest { key, test: self.test(rule, fields, name, item) })
    }

    /// Not if that would open a period, or come too late for a field that is computed from it.
    fn can_empty(&self, field: usize, rule: Rule) -> bool {
        let Field { name, mandatory, .. } = &self.plan.fields[field];
        let is_in_timeline = self.entity.timeline.as_ref().is_some_and(|it| it.to == *name || it.key.contains(name));
        let is_too_late =
            !OF_FIELDS.contains(&rule) && self.plan.computed.iter().any(|(_, it)| it.inputs.contains(&field));
        !(*mandatory || is_in_timeline || is_too_late)
    }

    fn test(&mut self, rule: Rule, fields: Vec<usize>, name: &str, item: String) -> usize {
        let names: Vec<&str> = fields.iter().map(|&field| self.entity.fields[field].name.as_str()).collect();
        let can_empty = !fields.is_empty() && fields.iter().all(|&field| self.can_empty(field, rule));
        let (action, threshold) = match self.entity.handling(rule, name, &fields) {
            None if rule == Rule::TimelineGap => (Action::None, None),
            None => (Action::SkipRow, Some(0)),
            Some(handling) => {
                let is_possible = handling.action.suits(rule) && (can_empty || handling.action != Action::EmptyColumn);
                (if is_possible { handling.action } else { Action::SkipRow }, Some(handling.threshold))
            }
        };
        let name = if name.is_empty() { names.first().copied().unwrap_or_default() } else { name }.to_owned();
        self.plan.tests.push(Test { rule, path: names.join(", "), name, fields, item, action, threshold });
        self.plan.tests.len() - 1
    }
}
