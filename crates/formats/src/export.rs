//! The formats other than SQL that models can be written in.

use schemawright_core::diagnostic::{Diagnostic, Noted};
use schemawright_core::model::{Kind, Model};
use schemawright_core::path::Path;
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_core::wording::listed;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantArray, VariantNames};

use crate::{asyncapi, biotz, dbml, dictionary, frictionless, gluesync, json_schema, sql};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Target {
    JsonSchema,
    Biotz,
    Examples,
    Frictionless,
    Dbml,
    Asyncapi,
    Gluesync,
    Dictionary,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Of example messages, as is the seed.
    pub count: u32,
    pub seed: u32,
    /// The one staging entity to write.
    pub entity: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { count: 10, seed: 0, entity: None }
    }
}

impl Target {
    pub fn label(self) -> &'static str {
        self.describe().0
    }

    /// What its file's name ends with.
    pub fn extension(self) -> &'static str {
        self.describe().1
    }

    /// Those that it can say.
    pub fn kinds(self) -> &'static [Kind] {
        self.describe().2
    }

    fn describe(self) -> (&'static str, &'static str, &'static [Kind]) {
        use Kind::{Definition, Entity, Extension, Payload, Staging, Table};
        match self {
            Self::JsonSchema => ("JSON Schema", "schema.json", &[Payload, Definition]),
            Self::Biotz => ("Biotz schema", "edn", &[Payload]),
            Self::Examples => ("Example messages", "ndjson", &[Payload, Definition]),
            Self::Frictionless => ("Frictionless Table Schema", "frictionless.json", &[Staging]),
            Self::Dbml => ("DBML", "dbml", &[Table, Payload]),
            Self::Asyncapi => ("AsyncAPI", "asyncapi.json", &[Definition]),
            Self::Gluesync => ("Gluesync configuration", "config.json", &[Entity]),
            Self::Dictionary => ("Data dictionary", "md", &[Payload, Table, Definition, Entity, Staging, Extension]),
        }
    }

    /// The sentence for when there is no model that it can say.
    pub fn lack(self) -> String {
        let kinds: Vec<String> = self.kinds().iter().map(|kind| kind.title().to_lowercase()).collect();
        format!("{} is for {}, and none is chosen.", self.label(), listed(&kinds, "and"))
    }

    /// Whether it is written for one model at a time.
    pub fn is_of_one(self) -> bool {
        matches!(self, Self::JsonSchema | Self::Biotz | Self::Examples | Self::Frictionless)
    }

    /// Writes those of the `chosen` models that it can say or, if it is of one, the first of them. Fails with a sentence.
    pub fn export(self, project: &Project, chosen: &[usize], options: &Options) -> Result<Noted<String>, String> {
        let models = chosen.iter().filter_map(|&index| project.models.get(index));
        let models: Vec<&Model> = models.filter(|model| self.kinds().contains(&model.identity().kind())).collect();
        let (context, plain) = (project.context(None), |value| Noted { value, notes: Vec::new() });
        let first = || models.first().ok_or_else(|| self.lack());
        for model in models.iter().filter(|_| self.is_of_one() || self == Self::Dbml) {
            if let Some(error) = model.check(&Path::default(), &context).into_iter().find(Diagnostic::is_error) {
                return Err(format!("{} has an error. {}", model.identity().label(), error.message));
            }
        }
        let part = || Project { models: models.iter().copied().cloned().collect(), ..project.clone() };
        Ok(match self {
            Self::JsonSchema => json_schema::export(&first()?.message_schema(&context)?).map(|it| text::to_json(&it)),
            Self::Biotz => biotz::export(&first()?.message_schema(&context)?)?,
            Self::Examples => plain(first()?.message_schema(&context)?.examples(options.count, options.seed.into())?),
            Self::Frictionless => {
                let staging = first()?.staging().ok_or_else(|| self.lack())?;
                let entity = |name: &String| {
                    staging.position(name).map(|it| &staging.entities[it]).ok_or(format!("There is no entity {name}."))
                };
                frictionless::export(staging, options.entity.as_ref().map(entity).transpose()?)
                    .map(|it| text::to_json(&it))
            }
            Self::Dbml => {
                dbml::export(&project.name, &models.iter().copied().filter_map(sql::table_of).collect::<Vec<_>>())
            }
            Self::Asyncapi => plain(text::to_json(&asyncapi::export(&part())?)),
            Self::Gluesync => plain(text::to_json(&gluesync::export(&part()))),
            Self::Dictionary => plain(dictionary::export(&part())),
        })
    }
}
