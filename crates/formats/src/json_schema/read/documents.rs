//! Where references lead, among the files that the user has supplied. Nothing is fetched.

use std::collections::{HashMap, HashSet};

use fluent_uri::{Iri, IriRef};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::import::SourceFile;

#[derive(Default)]
pub(super) struct Documents<'a> {
    /// By their addresses, and by those with an anchor.
    known: HashMap<String, &'a Value>,
    files: &'a [SourceFile],
    values: &'a [Value],
    /// For each schema that has one, by where that is in memory.
    references: HashMap<*const Value, Reference<'a>>,
}

struct Reference<'a> {
    written: &'a str,
    /// Without its fragment.
    address: String,
    /// The file that it is in.
    file: usize,
}

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// The keywords whose values are data.
const DATA: [&str; 3] = ["const", "enum", "examples"];
/// Those whose keys are names, and no keywords.
const NAMING: [&str; 6] = ["properties", "patternProperties", "$defs", "definitions", "schemas", "dependentSchemas"];

impl<'a> Documents<'a> {
    pub fn new(files: &'a [SourceFile], values: &'a [Value]) -> Self {
        let mut documents = Self { files, values, ..Self::default() };
        for (file, document) in values.iter().enumerate() {
            // Each has a host of its own, so that only `SourceFile::find` leads from one to another.
            let base = format!("file://{file}/{}", utf8_percent_encode(&files[file].name.replace('\\', "/"), IN_PATH));
            documents.known.insert(base.clone(), document);
            documents.add(document, file, &base);
        }
        documents
    }

    /// The files that no other leads to, and one of each circle that none of those does.
    pub fn tops(&self) -> Vec<usize> {
        let file_of = |resource: &Value| self.values.iter().position(|it| std::ptr::eq(it, resource));
        let uses: HashSet<(usize, usize)> = self
            .references
            .values()
            .filter_map(|it| Some((it.file, file_of(self.resource(it)?)?)))
            .filter(|(from, to)| from != to)
            .collect();
        let (mut candidates, mut reached) = ((0..self.values.len()).collect::<Vec<_>>(), HashSet::new());
        candidates.sort_by_key(|&file| uses.iter().any(|&(_, used)| used == file));
        candidates.retain(|&file| {
            let (is_top, mut pending) = (!reached.contains(&file), vec![file]);
            while let Some(next) = pending.pop() {
                if reached.insert(next) {
                    pending.extend(uses.iter().filter(|(user, _)| *user == next).map(|(_, used)| used));
                }
            }
            is_top
        });
        candidates
    }

    fn add(&mut self, schema: &'a Value, file: usize, base: &str) {
        let document = &self.values[file];
        let is_replaced = schema["$ref"].is_string() && draft(document) <= 7 && !std::ptr::eq(schema, document);
        let id = schema[if draft(document) <= 4 { "id" } else { "$id" }].as_str().filter(|_| !is_replaced);
        // Each reference keeps a copy. Those that need a longer address are named as not found.
        let (address, fragment) = split(id.filter(|id| base.len() + id.len() <= 4096).unwrap_or_default());
        let base = resolved(base, address);
        if !address.is_empty() {
            self.known.entry(base.clone()).or_insert(schema);
        }
        for anchor in
            [Some(fragment), schema["$anchor"].as_str(), schema["$dynamicAnchor"].as_str()].into_iter().flatten()
        {
            self.known.extend((!anchor.is_empty()).then(|| (format!("{base}#{anchor}"), schema)));
        }
        if let Some(written) = schema["$ref"].as_str() {
            self.references.insert(schema, Reference { written, address: resolved(&base, split(written).0), file });
        }
        for (key, value) in schema.as_object().into_iter().flatten().filter(|(key, _)| !DATA.contains(&key.as_str())) {
            let inner: Vec<&Value> = match value {
                Value::Object(named) if NAMING.contains(&key.as_str()) => named.values().collect(),
                Value::Array(all) => all.iter().collect(),
                one => vec![one],
            };
            inner.into_iter().filter(|it| it.is_object()).for_each(|it| self.add(it, file, &base));
        }
    }

    /// What the `$ref` of `schema` leads to. Fails with what is missing.
    pub fn target(&self, schema: &Value) -> Option<Result<&'a Value, String>> {
        let written = schema["$ref"].as_str()?;
        let Some(reference) = self.references.get(&std::ptr::from_ref(schema)) else {
            return Some(Err(format!("{written} stands where no schema belongs")));
        };
        let Some(resource) = self.resource(reference) else {
            return Some(Err(format!("{} is not among the files, or is there twice", split(reference.written).0)));
        };
        let fragment = percent_decode_str(split(reference.written).1).decode_utf8_lossy();
        let anchored = || self.known.get(&format!("{}#{fragment}", reference.address)).copied();
        let target = resource.pointer(&fragment).or_else(anchored).filter(|it| it.is_object() || it.is_boolean());
        Some(target.ok_or_else(|| format!("{} leads to no schema", reference.written)))
    }

    /// Until draft 7, the keywords beside a `$ref` do not count.
    pub fn is_replaced(&self, schema: &Value) -> bool {
        self.references
            .get(&std::ptr::from_ref(schema))
            .is_some_and(|reference| draft(&self.values[reference.file]) <= 7)
    }

    /// For an address that no file gives as its own, a file of that name will do.
    fn resource(&self, reference: &Reference<'a>) -> Option<&'a Value> {
        let path = percent_decode_str(&reference.address).decode_utf8_lossy();
        let by_name =
            || SourceFile::find(self.files, &path).filter(|&it| it != reference.file).map(|it| &self.values[it]);
        self.known.get(&reference.address).copied().or_else(by_name)
    }
}

/// 4, 6 or 7, or else the year. A document that does not say is taken for the latest.
fn draft(document: &Value) -> u32 {
    let written = document["$schema"].as_str().and_then(|it| it.split_once("/draft-")?.1.get(..2)?.parse().ok());
    written.unwrap_or(2020)
}

fn split(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}

/// What is no address, such as a name with spaces, stays as it is.
fn resolved(base: &str, address: &str) -> String {
    let absolute = || IriRef::parse(address).ok()?.resolve_against(&Iri::parse(base).ok()?).ok();
    if address.is_empty() { base.to_owned() } else { absolute().map_or_else(|| address.to_owned(), Iri::into_string) }
}
