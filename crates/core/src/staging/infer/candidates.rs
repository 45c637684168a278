//! Keys, timelines and parents that the first rows suggest. Each is then tried on all rows: one that holds goes into the
//! model, and one that nearly does is offered.

use std::ops::ControlFlow;

use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::Files;
use crate::report::Rule;
use crate::staging::delivery::{Delivery, Reviewed, Source, Stop};
use crate::staging::{Action, Handling, Parent, Repair, Staging, StagingEntity, Suggestion, Timeline};
use crate::table::{Family, Field};
use crate::tabular::folded;
use crate::wording::{counted, listed};

/// How many cells of an entity are looked at.
const SAMPLED: usize = 200_000;
/// How many columns are tried in pairs.
const PAIRED: usize = 12;
/// An empty cell looks like a slip if there are so many rows for each.
const RARITY: usize = 20;
const STARTS: [&str; 11] =
    ["from", "start", "starts", "begin", "effective", "since", "ab", "von", "beginn", "debut", "desde"];
const ENDS: [&str; 12] =
    ["to", "end", "ends", "until", "stop", "expiry", "expires", "thru", "bis", "ende", "fin", "hasta"];

/// The first rows, by column. Beside its text, each value is known by the first row that has it.
struct Sample<'a> {
    entity: &'a StagingEntity,
    columns: Vec<Vec<usize>>,
    texts: Vec<Vec<Option<String>>>,
}

/// Returns the model, and the number of records.
pub(super) async fn add(
    mut model: Staging,
    sources: &[Source],
    files: &impl Files,
    suggestions: &mut Vec<Suggestion>,
) -> Result<(Staging, u64), Stop> {
    let (plain, mut proposed) = (Delivery::validate(model.clone(), sources, files).await?, Vec::new());
    for (index, entity) in model.entities.iter().enumerate() {
        let sample = Sample::take(&plain, index, entity, files).await?;
        let timeline = sample.timeline();
        let keys = sample.keys(timeline.as_ref()).into_iter().map(Repair::Key);
        proposed.extend(keys.chain(timeline.map(Repair::Timeline)).map(|repair| (entity.name.clone(), repair)));
    }
    proposed.extend(parents(&model, &proposed));

    let mut trial = model.clone();
    for (entity, repair) in &proposed {
        trial.repair(entity, repair);
    }
    trial
        .entities
        .iter_mut()
        .for_each(|entity| entity.handle(Handling { action: Action::None, ..Handling::default() }));
    let verdict = Delivery::validate(trial, sources, files).await?.verdict;
    for (entity, repair) in proposed {
        let (rules, fields, what) = describe(&repair);
        let counts = verdict.rules.iter().filter(|it| {
            it.entity == entity && rules.contains(&it.rule) && fields.as_ref().is_none_or(|path| it.path == *path)
        });
        let is_second_key = matches!(repair, Repair::Key(_))
            && model.position(&entity).is_some_and(|it| !model.entities[it].primary_key.is_empty());
        let sentence = match counts.map(|it| it.count).sum::<u64>() {
            0 if is_second_key => format!("{what} too."),
            0 => {
                model.repair(&entity, &repair);
                continue;
            }
            count => format!("{what}, but for {}.", counted(count, "row")),
        };
        suggestions.push(Suggestion { entity, sentence, repairs: vec![repair] });
    }
    Ok((model, verdict.report.records))
}

/// The rules that it brings, their path where that tells them from others, and what it claims.
fn describe(repair: &Repair) -> (&'static [Rule], Option<String>, String) {
    match repair {
        Repair::Key(fields) => {
            (&[Rule::PrimaryKey, Rule::UniqueKey], Some(fields.join(", ")), format!("{} is a key", fields.join(" + ")))
        }
        Repair::Parent(Parent { from, entity, .. }) => {
            (&[Rule::ParentExists], Some(from.join(", ")), format!("{} refers to {entity}", from.join(" + ")))
        }
        Repair::Timeline(Timeline { key, from, to, .. }) => {
            let each = if key.is_empty() { String::new() } else { format!(" for each {}", listed(key, "and")) };
            (
                &[Rule::TimelineOrder, Rule::TimelineOverlap, Rule::Mandatory],
                None,
                format!("{from} to {to} is a timeline{each}"),
            )
        }
        Repair::Convert { .. } | Repair::EndLater { .. } | Repair::Retype { .. } => (&[], None, String::new()),
    }
}

/// A field that is named after another entity's key, as `customer_id` is after `customers.id`.
fn parents(model: &Staging, proposed: &[(String, Repair)]) -> Vec<(String, Repair)> {
    let key_of = |entity: &StagingEntity| {
        let first = proposed.iter().find_map(|(name, it)| {
            if let Repair::Key(fields) = it { (*name == entity.name).then_some(fields) } else { None }
        });
        entity.position(first.filter(|fields| fields.len() == 1)?.first()?)
    };
    let mut found = Vec::new();
    for (parent, key) in model.entities.iter().filter_map(|entity| Some((entity, &entity.fields[key_of(entity)?]))) {
        let names = [parent.name.as_str(), parent.name.trim_end_matches('s')]
            .map(|stem| folded(&format!("{stem}{}", key.name)));
        for child in model.entities.iter().filter(|child| child.name != parent.name) {
            let refers = |(position, field): &(usize, &Field)| {
                let is_namesake = folded(&field.name) == folded(&key.name)
                    && key_of(child) != Some(*position)
                    && folded(&key.name) != "id";
                (is_namesake || names.contains(&folded(&field.name)))
                    && field.field_type.family() == key.field_type.family()
            };
            let parent = |(_, field): (usize, &Field)| Parent {
                from: vec![field.name.clone()],
                entity: parent.name.clone(),
                to: vec![key.name.clone()],
                ..Parent::default()
            };
            found.extend(
                child.fields.iter().enumerate().find(refers).map(|it| (child.name.clone(), Repair::Parent(parent(it)))),
            );
        }
    }
    found
}

impl<'a> Sample<'a> {
    async fn take(
        delivery: &Delivery,
        index: usize,
        entity: &'a StagingEntity,
        files: &impl Files,
    ) -> Result<Self, String> {
        let mut texts = vec![Vec::new(); entity.fields.len()];
        let mut take = |row: &Reviewed<'_>| {
            if !row.has_violations() {
                texts
                    .iter_mut()
                    .enumerate()
                    .for_each(|(field, it)| it.push(row.value(field).map(|(text, _)| text.into_owned())));
            }
            Ok(if texts.len() * texts[0].len() < SAMPLED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        delivery.review(index, files, &mut take).await?;
        let numbered = |column: &Vec<Option<String>>| {
            let mut numbers = FxHashMap::default();
            column.iter().enumerate().map(|(row, text)| *numbers.entry(text).or_insert(row)).collect()
        };
        Ok(Self { entity, columns: texts.iter().map(numbered).collect(), texts })
    }

    fn rows(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    fn key_of(&self, fields: &[usize], row: usize) -> Vec<usize> {
        fields.iter().map(|&field| self.columns[field][row]).collect()
    }

    fn distinct(&self, fields: &[usize]) -> usize {
        (0..self.rows()).map(|row| self.key_of(fields, row)).collect::<FxHashSet<_>>().len()
    }

    fn names(&self, fields: &[usize]) -> Vec<String> {
        fields.iter().map(|&field| self.entity.fields[field].name.clone()).collect()
    }

    /// Those that could identify something: each on its own, and then in pairs.
    fn identifiers(&self, may_be: impl Fn(&Field) -> bool) -> Vec<Vec<usize>> {
        let is_short = |field: usize| self.texts[field].iter().flatten().all(|text| text.len() <= 100);
        let fits = |&(index, field): &(usize, &Field)| {
            let empty = self.texts[index].iter().filter(|text| text.is_none()).count();
            empty * RARITY <= self.rows() && may_be(field) && !field.field_type.has_fractions() && is_short(index)
        };
        let singles: Vec<usize> =
            self.entity.fields.iter().enumerate().filter(fits).map(|(index, _)| index).take(PAIRED).collect();
        let pairs = singles
            .iter()
            .enumerate()
            .flat_map(|(index, &first)| singles[index + 1..].iter().map(move |&second| vec![first, second]));
        singles.iter().map(|&field| vec![field]).chain(pairs).collect()
    }

    /// The likeliest first. In a few rows much is unique by chance, so a key must be named like one or come first.
    fn keys(&self, timeline: Option<&Timeline>) -> Vec<Vec<String>> {
        let is_named = |field: usize| {
            let name = self.entity.fields[field].name.to_snake_case();
            name.rsplit('_')
                .next()
                .is_some_and(|last| ["id", "key", "code", "no", "nr", "number", "sku", "uuid"].contains(&last))
        };
        let repeats = |fields: &[usize]| self.rows() - self.distinct(fields);
        let is_likely = |fields: &Vec<usize>| match fields[..] {
            [0] if is_named(0) => repeats(fields) <= (self.rows() / 100).max((self.rows() > 3).into()),
            [field] => (is_named(field) || field == 0) && repeats(fields) == 0,
            _ => {
                fields.iter().all(|&it| repeats(&[it]) > 0)
                    && fields[0] == 0
                    && (fields[1] == 1 || self.rows() >= 100)
                    && repeats(fields) == 0
            }
        };
        let mut keys = self
            .identifiers(|field| field.mandatory && field.field_type.family() != Family::Boolean)
            .into_iter()
            .filter(|_| self.rows() > 1)
            .filter(is_likely);
        let first = keys.next().map(|fields| self.names(&fields));
        let by_period = timeline.map(|it| [&it.key[..], std::slice::from_ref(&it.from)].concat());
        let is_sure = |name: &String| self.entity.position(name).is_some_and(|it| self.entity.fields[it].mandatory);
        let by_period = by_period.filter(|key| key.iter().all(is_sure));
        let alternate = keys.filter(|fields| fields.len() == 1).map(|fields| self.names(&fields)).take(2);
        first.or(by_period).into_iter().chain(alternate).collect()
    }

    /// Two dates that are named like a start and an end, with the key under which the periods fit together best.
    fn timeline(&self) -> Option<Timeline> {
        let named = |words: &[&str], after: usize| {
            let is_named = |field: &Field| {
                let name = field.name.to_snake_case();
                field.field_type.has_date()
                    && name
                        .split('_')
                        .any(|word| words.contains(&word.replace("valid", "").replace("date", "").as_str()))
            };
            self.entity.fields.iter().enumerate().position(|(index, field)| index != after && is_named(field))
        };
        let from = named(&STARTS, usize::MAX).filter(|&from| self.entity.fields[from].mandatory)?;
        let to = named(&ENDS, from)?;
        let mut rows: Vec<usize> = (0..self.rows()).collect();
        rows.sort_by_key(|&row| &self.texts[from][row]);
        // A period counts for a key if it follows an earlier one, most if it does so at once, and against it if it overlaps one.
        let score = |key: &Vec<usize>| {
            let mut reaches = FxHashMap::<Vec<usize>, &str>::default();
            let step = |&row: &usize| {
                let [start, end] = [from, to].map(|field| self.texts[field][row].as_deref().unwrap_or("open"));
                let reach = reaches.entry(self.key_of(key, row)).or_default();
                let before = std::mem::replace(reach, end.max(*reach));
                if before.is_empty() {
                    0
                } else if start < before {
                    -2
                } else if start == before {
                    3
                } else {
                    1
                }
            };
            rows.iter().map(step).sum::<i64>()
        };
        let keys = self.identifiers(|field| !field.field_type.has_date()).into_iter().chain([Vec::new()]);
        let (_, key) =
            keys.rev().map(|key| (score(&key), key)).filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score)?;
        let [from, to] = [from, to].map(|field| self.entity.fields[field].name.clone());
        Some(Timeline { key: self.names(&key), from, to, gaps: false })
    }
}
