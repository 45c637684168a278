//! Where references lead, among the files that the user has supplied. Nothing is fetched.

use std::collections::HashMap;

use fluent_uri::{Iri, IriRef};
use percent_encoding::percent_decode_str;
use serde_json::Value;

#[derive(Default)]
pub(super) struct Documents<'a> {
    /// By their addresses, and by those with an anchor.
    known: HashMap<String, &'a Value>,
    /// For an address that no file gives as its own, the last part will do.
    by_file_name: HashMap<&'a str, &'a Value>,
    /// For each schema that has one, by where that is in memory.
    references: HashMap<*const Value, Reference<'a>>,
}

struct Reference<'a> {
    written: &'a str,
    /// Without its fragment.
    address: String,
    document: &'a Value,
}

/// The keywords whose values are data.
const DATA: [&str; 3] = ["const", "enum", "examples"];

impl<'a> Documents<'a> {
    pub fn new(files: impl Iterator<Item = (&'a str, &'a Value)>) -> Self {
        let mut documents = Self::default();
        for (index, (path, document)) in files.enumerate() {
            let base = format!("file:///{index}/");
            documents.by_file_name.entry(file_name(path)).or_insert(document);
            documents.known.insert(base.clone(), document);
            documents.add(document, document, &base);
        }
        documents
    }

    fn add(&mut self, schema: &'a Value, document: &'a Value, base: &str) {
        let is_replaced = schema["$ref"].is_string() && draft(document) <= 7 && !std::ptr::eq(schema, document);
        let id = schema[if draft(document) <= 4 { "id" } else { "$id" }].as_str().filter(|_| !is_replaced);
        let (address, fragment) = split(id.unwrap_or_default());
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
            self.references.insert(schema, Reference { written, address: resolved(&base, split(written).0), document });
        }
        let members = schema
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, it)| !DATA.contains(&&***key) || it["$ref"].is_string() || it["type"].is_string());
        for inner in members.map(|(_, it)| it).chain(schema.as_array().into_iter().flatten()) {
            if inner.is_object() || inner.is_array() {
                self.add(inner, document, &base);
            }
        }
    }

    /// What the `$ref` of `schema` leads to. Fails with what is missing.
    pub fn target(&self, schema: &Value) -> Option<Result<&'a Value, String>> {
        let reference = self.references.get(&std::ptr::from_ref(schema))?;
        let Some(resource) = self.resource(reference) else {
            return Some(Err(format!("{} is not among the files", split(reference.written).0)));
        };
        let fragment = percent_decode_str(split(reference.written).1).decode_utf8_lossy();
        let anchored = || self.known.get(&format!("{}#{fragment}", reference.address)).copied();
        let target = resource.pointer(&fragment).or_else(anchored).filter(|it| it.is_object() || it.is_boolean());
        Some(target.ok_or_else(|| format!("{} leads to no schema", reference.written)))
    }

    /// Until draft 7, the keywords beside a `$ref` do not count.
    pub fn is_replaced(&self, schema: &Value) -> bool {
        self.references.get(&std::ptr::from_ref(schema)).is_some_and(|reference| draft(reference.document) <= 7)
    }

    pub fn is_used_by_another(&self, document: &Value) -> bool {
        let mut others = self.references.values().filter(|it| !std::ptr::eq(it.document, document));
        others.any(|reference| self.resource(reference).is_some_and(|it| std::ptr::eq(it, document)))
    }

    fn resource(&self, reference: &Reference<'a>) -> Option<&'a Value> {
        let name = percent_decode_str(file_name(&reference.address)).decode_utf8_lossy();
        let by_name = |name: &str| self.by_file_name.get(name).filter(|_| !name.is_empty());
        self.known
            .get(&reference.address)
            .or_else(|| by_name(&name))
            .or_else(|| by_name(&format!("{name}.json")))
            .copied()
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

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// What is no address, such as a name with spaces, stays as it is.
fn resolved(base: &str, address: &str) -> String {
    let absolute = || IriRef::parse(address).ok()?.resolve_against(&Iri::parse(base).ok()?).ok();
    if address.is_empty() { base.to_owned() } else { absolute().map_or_else(|| address.to_owned(), Iri::into_string) }
}
