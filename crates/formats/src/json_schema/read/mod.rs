//! JSON Schema, drafts 4 to 2020-12, as payload schemas.
//!
//! A schema is first multiplied out into *cases*: references and `allOf` are flattened, and each way through `anyOf` and
//! `oneOf` is a case of its own. A case is a list of plain schemas that all hold, and gives an item for each JSON type
//! that it allows. Several of those become alternatives.

mod alternatives;
mod arrays;
mod cases;
mod documents;
mod keywords;
mod objects;
mod own;
mod scalars;

use schemawright_core::model::Model;
use schemawright_core::payload::{self, DEPTH_LIMIT, Item, ItemType, Names, Schema};
use serde_json::{Map, Value};

use self::cases::{Case, Part};
use self::documents::Documents;
pub use self::keywords::has_only_keywords;
pub(crate) use self::keywords::is_schema;
use crate::import::{Imported, SourceFile};
use crate::remark::Remarks;

/// The most items that references may multiply out to.
const ITEM_LIMIT: usize = 100_000;

/// The files that no other refers to become schemas. Fails with a sentence.
pub(crate) fn import(files: &[SourceFile]) -> Result<Imported, String> {
    let values: Vec<Value> = files.iter().map(SourceFile::json).collect::<Result<_, _>>()?;
    let documents = Documents::new(files, &values);
    let (mut reader, mut models, mut names) = (Reader::new(&documents), Vec::new(), Names::default());
    let mut tops: Vec<(&str, &Value)> =
        documents.tops().into_iter().map(|it| (files[it].stem(), &values[it])).collect();
    if tops.iter().any(|(_, it)| keywords::has_rules(it)) {
        for (stem, _) in tops.extract_if(.., |(_, it)| !keywords::has_rules(it)) {
            reader.remarks.skip("A file that has no rules of its own, and that nothing refers to", stem);
        }
    } else if tops.iter().any(|(_, it)| definitions(it).next().is_some()) {
        tops = tops.into_iter().flat_map(|(_, it)| definitions(it)).collect();
    }
    for &(stem, top) in &tops {
        let title = top["title"].as_str().or(Some(stem.trim_end_matches(".schema"))).map(printable);
        let title = title.filter(|title| !title.is_empty()).unwrap_or_else(|| "Messages".to_owned());
        reader.place = if tops.len() > 1 { title.clone() } else { String::new() };
        models.extend(reader.schemas(top, &title, &mut names)?.into_iter().map(Model::Payload));
    }
    Ok(Imported { models, remarks: reader.remarks.finish() })
}

/// The item that these keywords are read as, without a name.
pub(super) fn item_of(keywords: &Map<String, Value>) -> Option<Item> {
    let (schema, documents) = (Value::Object(keywords.clone()), Documents::default());
    Reader::new(&documents).item(&[Part::top(&schema)]).ok()?
}

fn definitions(document: &Value) -> impl Iterator<Item = (&str, &Value)> {
    ["$defs", "definitions"]
        .into_iter()
        .filter_map(|key| document[key].as_object())
        .flatten()
        .map(|(name, it)| (&**name, it))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

struct Reader<'a> {
    documents: &'a Documents<'a>,
    remarks: Remarks,
    /// In the messages, of what is being read.
    place: String,
    depth: usize,
    /// Whether the document is our own export, whose titles are item names.
    is_own: bool,
    items: usize,
    /// How many schemas have been put into cases, with what they hold.
    expanded: usize,
}

/// Fails with a sentence, at a limit.
type Read<T> = Result<T, String>;

impl<'a> Reader<'a> {
    fn new(documents: &'a Documents<'a>) -> Self {
        Self {
            documents,
            remarks: Remarks::default(),
            place: String::new(),
            depth: 0,
            is_own: false,
            items: 0,
            expanded: 0,
        }
    }

    /// One for each alternative at the top, all in the message type `title`.
    fn schemas(&mut self, top: &'a Value, title: &str, names: &mut Names) -> Read<Vec<Schema>> {
        let (own, part) = (self.commented::<Schema>(top), Part::top(top));
        self.is_own = own.is_some();
        let restored = own.as_ref().map(|own| self.restored(own.root.clone(), &part)).transpose()?.flatten();
        let roots = match restored {
            Some(root) => vec![(None, root)],
            None => self.roots(&part)?,
        };
        if roots.is_empty() {
            return Err(format!("{title} accepts no message at all."));
        }
        let (has_several, description) = (roots.len() > 1, top["description"].as_str().unwrap_or_default());
        let schema = |(label, mut root): (Option<String>, Item)| {
            let mut schema =
                own.clone().unwrap_or_else(|| Schema { message_type: title.to_owned(), ..Schema::new("") });
            let name = label.filter(|_| has_several).unwrap_or_else(|| title.to_owned());
            schema.name = names.take(&if self.is_own { name } else { payload::name_for_key(&name) });
            if description != schema.root.description {
                description.clone_into(&mut schema.description);
            }
            if root.description == description || self.is_own {
                root.description = std::mem::take(&mut schema.root.description);
            }
            name_items(&mut root);
            schema.root = root;
            schema
        };
        Ok(roots.into_iter().map(schema).collect())
    }

    /// Each with what tells it from the others, if anything does.
    fn roots(&mut self, top: &Part<'a>) -> Read<Vec<(Option<String>, Item)>> {
        let (cases, mut roots) = (self.cases(std::slice::from_ref(top))?, Vec::new());
        for case in &cases {
            let own = case.parts.iter().rev().filter(|part| !cases.iter().all(|other| other.has(part)));
            let label = own
                .clone()
                .find_map(|it| it.schema["title"].as_str())
                .or_else(|| own.clone().find_map(|it| it.schema["$ref"].as_str()?.rsplit('/').next()));
            roots.extend(self.item_of_case(case)?.map(|root| (label.map(printable).or_else(|| tag(&root)), root)));
        }
        self.note_overlaps(&cases, roots.iter().map(|(_, root)| root));
        if roots.iter().any(|(_, root)| !alternatives::is_null(root))
            && roots.extract_if(.., |(_, it)| alternatives::is_null(it)).count() > 0
        {
            roots[0].1.nullable = true;
        }
        Ok(roots)
    }

    /// The item for values that keep all of `schemas`. None if there is no such value.
    fn item(&mut self, schemas: &[Part<'a>]) -> Read<Option<Item>> {
        self.items += 1;
        if self.items > ITEM_LIMIT {
            return Err(format!(
                "With its references written out, the schema is past the limit of {ITEM_LIMIT} items."
            ));
        }
        if let [only] = schemas
            && let Some(shell) = self.commented(only.schema)
            && let Some(item) = self.restored(shell, only)?
        {
            return Ok(Some(self.labelled(item, &schemas.iter())));
        }
        let cases = self.cases(schemas)?;
        let mut items = Vec::new();
        for case in &cases {
            let own = case.parts.iter().filter(|part| !cases.iter().all(|other| other.has(part)));
            items.extend(
                self.item_of_case(case)?
                    .map(|item| if item.children().is_empty() { item } else { self.labelled(item, &own) }),
            );
        }
        self.note_overlaps(&cases, items.iter());
        let shared = cases.iter().take(1).flat_map(|it| &it.parts).filter(|part| cases.iter().all(|it| it.has(part)));
        Ok(alternatives::any_of(items).map(|item| self.labelled(item, &shared)))
    }

    /// The item at `step` of a container.
    fn child(&mut self, step: &str, schemas: &[Part<'a>]) -> Read<Option<Item>> {
        let length = self.place.len();
        self.place.extend(["/", step]);
        self.depth += 1;
        let mut item = if self.depth > DEPTH_LIMIT { Some(Item::new(ItemType::Ignore)) } else { self.item(schemas)? };
        // Alternatives take levels of their own, so only now is the depth known.
        if self.depth > DEPTH_LIMIT || (self.depth == 1 && item.as_mut().is_some_and(|it| cut(it, DEPTH_LIMIT - 3))) {
            self.skip(format!("What is nested past the limit of {DEPTH_LIMIT} levels"));
        }
        self.depth -= 1;
        self.place.truncate(length);
        Ok(item)
    }

    fn labelled<'p>(&self, mut item: Item, parts: &(impl Iterator<Item = &'p Part<'a>> + Clone)) -> Item
    where
        'a: 'p,
    {
        let text = |key: &str| parts.clone().find_map(|part| part.schema[key].as_str());
        let is_name = |title: &&str| self.is_own || *title == payload::name_for_key(title);
        if let Some(name) = text("title").filter(is_name).filter(|_| item.r#type.is_stored()) {
            item.name = printable(name);
        }
        if let Some(description) = text("description").or(text("title").filter(|_| !item.r#type.is_stored())) {
            description.clone_into(&mut item.description);
        }
        item
    }

    fn note_overlaps<'i>(&mut self, cases: &[Case<'a>], items: impl Iterator<Item = &'i Item>) {
        if cases.iter().any(|case| case.is_exclusive) && !alternatives::are_apart(&items.collect::<Vec<_>>()) {
            self.approximate("oneOf is read as anyOf, so a value that fits several alternatives passes");
        }
    }

    fn skip(&mut self, what: impl Into<String>) {
        self.remarks.skip(what, if self.place.is_empty() { "the message" } else { &self.place });
    }

    fn approximate(&mut self, what: impl Into<String>) {
        self.remarks.approximate(what, if self.place.is_empty() { "the message" } else { &self.place });
    }
}

/// The one value that some key of an object must have.
fn tag(root: &Item) -> Option<String> {
    root.items.iter().find(|it| it.allowed_values.len() == 1).map(|it| printable(it.allowed_values[0].as_str()))
}

/// Ignores what is more than `levels` below `item`, and says whether there was any.
fn cut(item: &mut Item, levels: usize) -> bool {
    if levels == 0 && !item.children().is_empty() {
        *item = Item { key: item.key.take(), mandatory: item.mandatory, ..Item::new(ItemType::Ignore) };
        return true;
    }
    item.children_mut().iter_mut().fold(false, |is_cut, child| cut(child, levels - 1) | is_cut)
}

/// A title that several items have names none of them.
fn name_items(root: &mut Item) {
    let mut counts = std::collections::HashMap::<String, usize>::new();
    root.stored().for_each(|item| *counts.entry(item.name.to_lowercase()).or_default() += 1);
    root.for_each_mut(&mut |item| {
        if counts.get(&item.name.to_lowercase()) != Some(&1) {
            item.name.clear();
        }
    });
    payload::name_all(root);
}
