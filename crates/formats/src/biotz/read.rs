//! A Biotz schema as a payload schema that takes the same messages.

use schemawright_core::literal::Number;
use schemawright_core::model::Model;
use schemawright_core::payload::{self, Item, ItemType, Names, Schema, Setting, Transform};
use schemawright_core::wording::{excerpt, intended};

use super::edn::{self, Content, Form};
use super::{PREFIX, TYPES, meaning};
use crate::import::{Imported, SourceFile};
use crate::remark::{Outcome, Place, Remarks};

/// Fails with a sentence.
pub(crate) fn import(files: &[SourceFile]) -> Result<Imported, String> {
    let (mut remarks, mut models, mut names) = (Remarks::default(), Vec::new(), Names::default());
    for file in files {
        for form in edn::read(&file.text).map_err(|why| file.failure(&why))? {
            let name = names.take(Some(file.stem()).filter(|it| !it.is_empty()).unwrap_or("messages"));
            let schema = Reader { remarks: &mut remarks, names: Names::default() }.schema(&name, &form);
            models.push(Model::Payload(schema.map_err(|why| file.failure(&why))?));
        }
    }
    Ok(Imported { models, remarks: remarks.finish() })
}

struct Reader<'a> {
    remarks: &'a mut Remarks,
    names: Names,
}

/// A vector of a head, perhaps a map of properties, and children.
struct Node<'f, 'a> {
    head: &'f Form<'a>,
    properties: Vec<(&'a str, &'f Form<'a>)>,
    children: &'f [Form<'a>],
}

impl<'f, 'a> Node<'f, 'a> {
    fn of(form: &'f Form<'a>) -> Self {
        match form.elements() {
            [head, map @ Form { content: Content::Map(_), .. }, children @ ..] => {
                Self { head, properties: map.entries().collect(), children }
            }
            [head, children @ ..] => Self { head, properties: Vec::new(), children },
            [] => Self { head: form, properties: Vec::new(), children: &[] },
        }
    }

    fn only_child(&self) -> Result<&'f Form<'a>, String> {
        if let [only] = self.children { Ok(only) } else { Err(wrong(self.head, "expected one item in this")) }
    }
}

impl Reader<'_> {
    fn schema(&mut self, name: &str, form: &Form<'_>) -> Result<Schema, String> {
        let mut root = self.item(form)?;
        payload::name_all(&mut root);
        Ok(Schema { root, ..Schema::new(name) })
    }

    fn item(&mut self, form: &Form<'_>) -> Result<Item, String> {
        let node = Node::of(form);
        let name = node.head.atom().and_then(|it| it.strip_prefix(PREFIX));
        let name = name.ok_or_else(|| wrong(node.head, &format!("expected a type such as {PREFIX}text")))?;
        let mut item = match (name, TYPES.iter().find(|(known, _)| *known == name)) {
            ("message", _) => self.item(node.only_child()?)?,
            ("nilable", _) => Item { nullable: true, ..self.item(node.only_child()?)? },
            (_, Some(&(_, r#type))) => self.with_children(r#type, &node)?,
            (_, None) => {
                let meant = intended(name, TYPES.map(|(known, _)| known)).map(|it| format!("; the nearest is {it}"));
                return Err(wrong(
                    node.head,
                    &format!("{} is no type of Biotz{}", excerpt(name), meant.unwrap_or_default()),
                ));
            }
        };
        for &(key, value) in &node.properties {
            match (key, value.text()) {
                (":record-name", Some(name)) if item.r#type.is_stored() => item.name = self.name(name, value),
                (":record-timestamp", _) if item.r#type.takes(Setting::PayloadTimestamp) => {
                    item.payload_timestamp = is_true(value);
                }
                (":transformations", _) if item.r#type.takes(Setting::Transforms) => {
                    item.transforms = value.elements().iter().map(transform).collect::<Result<_, _>>()?;
                }
                (":closed", _) if item.r#type == ItemType::Object => item.allow_unknown_keys = !is_true(value),
                _ => self.remark(Outcome::Skipped, format!("The property {}", excerpt(key)), value),
            }
        }
        Ok(item)
    }

    fn with_children(&mut self, r#type: ItemType, node: &Node<'_, '_>) -> Result<Item, String> {
        let mut item = meaning(r#type);
        match r#type {
            ItemType::Object => {
                item.items = node.children.iter().map(|it| self.member(it)).collect::<Result<_, _>>()?;
            }
            ItemType::Tuple => item.items = node.children.iter().map(|it| self.item(it)).collect::<Result<_, _>>()?,
            ItemType::List => item.element = Some(self.item(node.only_child()?)?.into()),
            _ if !node.children.is_empty() => return Err(wrong(&node.children[0], "this type holds no items")),
            ItemType::BooleanInteger => {
                self.remark(Outcome::Approximated, "A boolean as an integer must be 0 or 1".to_owned(), node.head);
            }
            _ => {}
        }
        Ok(item)
    }

    fn member(&mut self, form: &Form<'_>) -> Result<Item, String> {
        let node = Node::of(form);
        let key = node.head.text().ok_or_else(|| wrong(node.head, "expected a key in double quotes"))?;
        let mut item = Item { key: Some(key.to_owned()), ..self.item(node.only_child()?)? };
        for (property, value) in node.properties {
            match property {
                ":optional" => item.mandatory = !is_true(value),
                _ => self.remark(Outcome::Skipped, format!("The property {}", excerpt(property)), value),
            }
        }
        if item.payload_timestamp && item.may_be_absent() {
            item.payload_timestamp = false;
            self.remark(
                Outcome::Approximated,
                "A payload timestamp that may be absent is read as a plain time".to_owned(),
                form,
            );
        }
        Ok(item)
    }

    /// There, the payload timestamps of all lists have one name.
    fn name(&mut self, wish: &str, at: &Form<'_>) -> String {
        let name = self.names.take(wish);
        if name != wish {
            self.remark(Outcome::Approximated, format!("Another item is named {wish}, so this is {name}"), at);
        }
        name
    }

    fn remark(&mut self, outcome: Outcome, what: String, at: &Form<'_>) {
        self.remarks.add(outcome, what, Place::Line(at.line));
    }
}

fn transform(form: &Form<'_>) -> Result<Transform, String> {
    let parameters =
        form.get(":parameters").filter(|_| form.get(":type").and_then(Form::atom) == Some(":scale+offset"));
    let parameters = parameters.ok_or_else(|| wrong(form, "expected :type :scale+offset, with :parameters"))?;
    let number = |key: &str| -> Result<Number, String> {
        let digits = parameters.get(key).and_then(Form::atom).unwrap_or_default().trim_end_matches(['M', 'N']);
        digits.trim_end_matches('.').parse().map_err(|_| wrong(parameters, &format!("expected a number for {key}")))
    };
    Ok(Transform { scale: number(":scale")?, offset: number(":offset")? })
}

fn is_true(form: &Form<'_>) -> bool {
    !matches!(form.atom(), Some("false" | "nil"))
}

fn wrong(at: &Form<'_>, why: &str) -> String {
    format!("Line {}: {why}.", at.line)
}
