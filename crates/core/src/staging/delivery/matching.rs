//! Which entity each file is for, and which column each field is in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileReport, Files, Opened, Source, Target};
use crate::payload::Names;
use crate::staging::{Staging, StagingEntity};
use crate::table::Field;
use crate::tabular::{Conventions, Head, Layout, Medium, folded};
use crate::wording::{counted, excerpt, listed};

pub(super) struct Matched {
    pub opened: Opened,
    pub entity: usize,
    /// Once the whole file has been read.
    pub conventions: Option<Conventions>,
}

/// How well a source fits an entity. Greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_the_name: bool,
    contains_the_name: bool,
    /// In percent of the fields and headings.
    shared: usize,
}

/// A sheet that fits no entity is left out, since workbooks carry notes and lists. A file that fits none fails the load.
pub(super) async fn match_sources(
    model: &Staging,
    sources: &[Source],
    files: &impl Files,
) -> Result<(Vec<Matched>, Vec<FileReport>), String> {
    let mut found = Vec::new();
    for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.target != Target::LeftOut) {
        let head = source.head(index, &model.format, files).await?;
        match best_fit(model, source, &head) {
            Ok((fit, entity, layout)) => found
                .push((fit, Matched { opened: source.open(index, layout, &model.format), entity, conventions: None })),
            Err(_) if source.sheet.is_some() && source.target == Target::Automatic && sources.len() > 1 => {}
            Err(why) => return Err(format!("{}: {why}", source.name())),
        }
    }
    // Beside the sheet that bears an entity's name, another that fits it is most likely a copy or a summary.
    let is_outdone = |(fit, matched): &(Fit, Matched)| {
        let source = &sources[matched.opened.index];
        let is_named = |(fit, other): &(Fit, Matched)| {
            fit.has_the_name && other.entity == matched.entity && sources[other.opened.index].file == source.file
        };
        source.sheet.is_some() && source.target == Target::Automatic && !fit.has_the_name && found.iter().any(is_named)
    };
    let fitting: Vec<usize> = found.iter().map(|(_, matched)| matched.opened.index).collect();
    let outdone: Vec<bool> = found.iter().map(is_outdone).collect();
    let matched: Vec<Matched> =
        found.into_iter().zip(outdone).filter(|(_, is_outdone)| !is_outdone).map(|((_, it), _)| it).collect();
    if matched.is_empty() {
        return Err("No file or sheet is for an entity of the model.".to_owned());
    }
    let report = |(index, source): (usize, &Source)| {
        let entity =
            matched.iter().find(|it| it.opened.index == index).map(|it| model.entities[it.entity].name.clone());
        let notes = entity.is_none().then(|| "It is left out.".to_owned()).into_iter().collect();
        FileReport { name: source.name(), entity, records: 0, notes, is_doubtful: fitting.contains(&index) }
    };
    let reports = sources.iter().enumerate().map(report).collect();
    Ok((matched, reports))
}

fn best_fit(model: &Staging, source: &Source, head: &Head) -> Result<(Fit, usize, Layout), String> {
    if head.is_empty() {
        return Err("It is empty.".to_owned());
    }
    let candidates: Vec<usize> = match &source.target {
        Target::Entity(name) => vec![model.position(name).ok_or(format!("The model has no entity {name}."))?],
        _ => (0..model.entities.len()).collect(),
    };
    let own_name = folded(source.sheet.as_deref().unwrap_or(source.stem()));
    let mut fits = Vec::new();
    for &index in &candidates {
        let entity = &model.entities[index];
        let Some(layout) = layout_for(entity, head) else { continue };
        let (name, delivered) = (folded(&entity.name), entity.fields.iter().filter(|it| !it.is_virtual()).count());
        // A header that is at fault is named when its rows are read.
        let bound = bind(&entity.fields, &layout)
            .map_or(delivered.min(layout.headings.len()), |it| it.iter().flatten().count());
        let shared = bound * 200 / (delivered + layout.headings.len()).max(1);
        let fit =
            Fit { has_the_name: own_name == name, contains_the_name: own_name.contains(&name) && shared >= 50, shared };
        let is_only_choice = candidates.len() == 1 && (source.sheet.is_none() || source.target != Target::Automatic);
        fits.extend((is_only_choice || fit.has_the_name || shared >= 50).then_some((fit, index, layout)));
    }
    fits.sort_by(|(one, ..), (other, ..)| one.cmp(other));
    match (fits.pop(), fits.last()) {
        (Some((fit, one, _)), Some((second, other, _))) if fit == *second => {
            let [one, other] = [one, *other].map(|index| &model.entities[index].name);
            Err(format!("It fits both {other} and {one}. Choose its entity (--entity)."))
        }
        (Some(best), _) => Ok(best),
        (None, _) => Err(no_fit(model, &candidates, head)),
    }
}

fn no_fit(model: &Staging, candidates: &[usize], head: &Head) -> String {
    let entities: Vec<_> = candidates.iter().map(|&index| &model.entities[index]).collect();
    let names = listed(&entities.iter().map(|entity| &entity.name).collect::<Vec<_>>(), "or");
    match head.guess() {
        Some(layout) if layout.is_headless() => {
            format!(
                "It has no header, and its {} are not the fields of {names}.",
                counted(layout.headings.len(), "column")
            )
        }
        Some(Layout { medium: Medium::Json, .. }) => format!("Its keys are not the fields of {names}."),
        guessed => format!(
            "Its first line, {}, is not the header of {names}. Choose its entity, or pin that it has no header (--entity, --header no).",
            excerpt(&guessed.map_or_default(|layout| layout.headings.join(", ")))
        ),
    }
}

/// Without a header, a file must have a column for each delivered field.
fn layout_for(entity: &StagingEntity, head: &Head) -> Option<Layout> {
    let delivered = || entity.fields.iter().filter(|field| !field.is_virtual());
    let known: FxHashSet<String> = delivered().flat_map(aliases).collect();
    let is_complete = |layout: &Layout| {
        layout.medium == Medium::Json || layout.is_headless() && layout.headings.len() == delivered().count()
    };
    head.find(|heading| known.contains(&loosely(heading))).or_else(|| head.guess().filter(is_complete))
}

fn aliases(field: &Field) -> impl Iterator<Item = String> {
    std::iter::once(field.name.as_str()).chain(field.formerly.names().rev()).map(loosely)
}

/// A name of nothing but signs, such as `#`, is matched as it is.
fn loosely(name: &str) -> String {
    let spelt_out = [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ß', "ss")]
        .iter()
        .fold(folded(name), |name, (letter, two)| name.replace(*letter, two));
    if spelt_out.is_empty() { name.to_owned() } else { spelt_out }
}

/// The headings as the names of fields: none is empty, and no two are alike.
pub(in crate::staging) fn column_names(layout: &Layout) -> Vec<String> {
    let mut names = Names::default();
    let name = |(number, heading): (usize, &String)| {
        let words = heading
            .split(char::is_control)
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        names.take(&if words.is_empty() { format!("column_{number}") } else { words })
    };
    (1..).zip(&layout.headings).map(name).collect()
}

/// The column of each field: that with its very name, else that with one like it or like an earlier one.
pub(super) fn bind(fields: &[Field], layout: &Layout) -> Result<Vec<Option<usize>>, String> {
    let delivered = || fields.iter().enumerate().filter(|(_, field)| !field.is_virtual());
    let mut columns = vec![None; fields.len()];
    if layout.is_headless() {
        delivered().zip(0..).for_each(|((field, _), column)| columns[field] = Some(column));
        return Ok(columns);
    }
    let names = column_names(layout);
    let mut free: FxHashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    delivered().for_each(|(position, field)| columns[position] = free.remove(field.name.as_str()));
    let mut alike: FxHashMap<String, usize> =
        names.iter().rev().filter_map(|name| Some((loosely(name), *free.get(name.as_str())?))).collect();
    for (position, field) in delivered() {
        columns[position] = columns[position].or_else(|| aliases(field).find_map(|alias| alike.remove(&alias)));
    }
    let used: FxHashSet<usize> = columns.iter().flatten().copied().collect();
    let heading = |column: usize| layout.headings[column].to_lowercase();
    let taken: FxHashSet<String> = used.iter().map(|&column| heading(column)).filter(|it| !it.is_empty()).collect();
    match (0..names.len()).find(|column| !used.contains(column) && taken.contains(&heading(*column))) {
        Some(twice) => Err(format!(
            "Two columns are both headed {}. Rename one, or add a field {}.",
            layout.headings[twice], names[twice]
        )),
        None => Ok(columns),
    }
}
