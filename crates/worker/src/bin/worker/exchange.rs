//! Other formats and links, in and out.

use schemawright_core::model::Model;
use schemawright_core::tabular::Medium;
use schemawright_core::wording::counted;
use schemawright_core::{input, text};
use schemawright_formats::import::{Source, SourceFile};
use schemawright_formats::link;
use schemawright_worker::{BACKUP_ENTRY, Call, Content, Export, Import, Imported, Outcome, Recognise, Share, Shared};

use crate::jobs::project;

pub async fn recognise(Recognise { name }: &Recognise, call: &Call) -> Outcome<Recognise> {
    let bytes = call.head(0, Source::HEAD).await?;
    if Medium::is_workbook(&bytes) {
        let is_backup =
            name.to_lowercase().ends_with(".zip") || memchr::memmem::find(&bytes, BACKUP_ENTRY.as_bytes()).is_some();
        return Ok(if is_backup { Content::Backup } else { Content::Rows });
    }
    let head = Source::head(&bytes);
    if text::is_ours(&head) {
        return Ok(Content::Ours);
    }
    let data = || if Medium::has_rows(name, &head) { Content::Rows } else { Content::Messages };
    Ok(Source::of(name, &head).map_or_else(data, Content::Described))
}

pub async fn import(job: Import, call: &Call) -> Outcome<Import> {
    let file = |(name, bytes): (String, Vec<u8>)| Ok(SourceFile { text: input::decode(&bytes)?, name });
    let files = job.names.into_iter().zip(call.heads(text::SIZE_LIMIT + 1).await?).map(file);
    let imported = job.source.import(&files.collect::<Result<Vec<_>, String>>()?)?;
    let read = |model: &Model| match model {
        Model::Staging(it) => {
            it.entities.iter().map(|it| format!("{}, with {}", it.name, counted(it.fields.len(), "field"))).collect()
        }
        other => vec![format!(
            "{} › {}, with {}",
            other.identity().namespace,
            other.identity().name,
            counted(other.fields().len(), "column")
        )],
    };
    let texts = imported.models.iter().map(text::write).collect();
    Ok(Imported { texts, read: imported.models.iter().flat_map(read).collect(), remarks: imported.remarks })
}

pub fn export(job: &Export) -> Outcome<Export> {
    let project = project(&job.project)?;
    let chosen: Vec<usize> = (0..if job.target.is_of_one() { 1 } else { project.models.len() }).collect();
    job.target.export(&project, &chosen, &job.options)
}

pub fn share(job: &Share) -> Outcome<Share> {
    let shared = link::shared(&project(&job.project)?, 0);
    let dependencies = shared.models.iter().skip(1).map(|model| model.identity().label()).collect();
    Ok(Shared { text: text::write(&shared), dependencies, packed: link::pack(&shared) })
}
