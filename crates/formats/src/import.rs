//! Tells the formats that describe data from each other, and from data.

use schemawright_core::diagnostic::Diagnostic;
use schemawright_core::model::{Kind, Model};
use schemawright_core::path::Path;
use schemawright_core::project::Project;
use schemawright_core::sql::{DATABASE_HEADER, is_script};
use schemawright_core::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumString, VariantNames};

use crate::remark::Remark;
use crate::{biotz, dbml, frictionless, gluesync, json_schema};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    Gluesync,
    Sql,
    Dbml,
    JsonSchema,
    Biotz,
    Frictionless,
}

pub struct SourceFile {
    /// With any folders. Pasted text has none.
    pub name: String,
    pub text: String,
}

/// None of the models has errors.
pub struct Imported {
    pub models: Vec<Model>,
    pub remarks: Vec<Remark>,
}

impl Source {
    /// How many bytes of a file tell its format.
    pub const HEAD: u32 = 256 << 10;

    /// Those bytes, as far as they are text.
    pub fn head(bytes: &[u8]) -> String {
        schemawright_core::input::decode_head(&bytes[..bytes.len().min(Self::HEAD as usize)])
    }

    /// Of the file that starts so. None for data.
    pub fn of(name: &str, head: &str) -> Option<Self> {
        let is_named = |extension: &str| name.to_lowercase().ends_with(extension);
        let signs: [(Self, &dyn Fn() -> bool); 7] = [
            (Self::JsonSchema, &|| json_schema::is_schema(head)),
            (Self::Gluesync, &|| gluesync::is_config(head)),
            (Self::Frictionless, &|| frictionless::is_descriptor(head)),
            (Self::Biotz, &|| is_named(".edn") || biotz::is_schema(head)),
            (Self::Dbml, &|| is_named(".dbml")),
            (Self::Sql, &|| head.starts_with(DATABASE_HEADER) || is_script(name, head)),
            (Self::Dbml, &|| dbml::is_dbml(head)),
        ];
        signs.into_iter().find(|(_, shows)| shows()).map(|(source, _)| source)
    }

    /// Completes "Recognised ...".
    pub fn label(self) -> &'static str {
        match self {
            Self::Gluesync => "a Gluesync configuration",
            Self::Sql => "SQL",
            Self::Dbml => "DBML",
            Self::JsonSchema => "a JSON Schema",
            Self::Biotz => "a Biotz schema",
            Self::Frictionless => "a Frictionless Table Schema",
        }
    }

    /// Of the models that it gives.
    pub fn kind(self) -> Kind {
        match self {
            Self::Gluesync => Kind::Entity,
            Self::Sql | Self::Dbml => Kind::Table,
            Self::JsonSchema | Self::Biotz => Kind::Payload,
            Self::Frictionless => Kind::Staging,
        }
    }

    /// For the formats that need nothing but their text: tables may come from a database file, and a configuration has secrets.
    /// Fails with a sentence.
    pub fn import(self, files: &[SourceFile]) -> Result<Imported, String> {
        let imported = match self {
            Self::JsonSchema => json_schema::import(files),
            Self::Biotz => biotz::import(files),
            Self::Frictionless => frictionless::import(files),
            Self::Gluesync | Self::Sql | Self::Dbml => {
                Err(format!("This is {}, which has an import of its own.", self.label()))
            }
        }?;
        for model in &imported.models {
            let problems = model.check(&Path::default(), &Project::default().context(None));
            if let Some(error) = problems.into_iter().find(Diagnostic::is_error) {
                return Err(format!("{} cannot be held, at {}. {}", model.identity().name, error.path, error.message));
            }
        }
        Ok(imported)
    }
}

impl SourceFile {
    /// The one of `files` whose path ends most like `path`, if only one does. A browser gives names without their folders.
    pub(crate) fn find(files: &[Self], path: &str) -> Option<usize> {
        let likeness = |file: &Self| {
            let pairs = file.name.rsplit(['/', '\\']).zip(path.rsplit('/'));
            pairs
                .take_while(|(own, wanted)| {
                    !own.is_empty() && (own == wanted || own.strip_suffix(".json") == Some(wanted))
                })
                .count()
        };
        let best = files.iter().map(likeness).max().filter(|&best| best > 0)?;
        let mut found = (0..files.len()).filter(|&index| likeness(&files[index]) == best);
        found.next().filter(|_| found.next().is_none())
    }

    pub(crate) fn stem(&self) -> &str {
        let name = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub(crate) fn json(&self) -> Result<Value, String> {
        text::loose_value(&self.text).map_err(|why| self.failure(&why))
    }

    pub(crate) fn failure(&self, why: &str) -> String {
        if self.name.is_empty() { why.to_owned() } else { format!("{}: {why}", self.name) }
    }
}
