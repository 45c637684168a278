//! Infers a staging model from files.

use leptos::prelude::*;
use schemawright_core::model::{Kind, Model};
use schemawright_core::staging::Staging;
use schemawright_core::staging::delivery::{Source, Stop};
use schemawright_core::tabular::Format;
use schemawright_core::wording::counted;
use schemawright_worker::{InferStaging, InferredStaging};
use schemawright_workspace::Version;
use web_sys::File;

use super::desk::{Desk, Held, unpack};
use crate::browser::worker;
use crate::editor::{Editing, Mode, kinds};
use crate::shell::{self, Page, Studio};
use crate::widgets::{Sentences, ask, dialog, with_progress};

const TITLE: &str = "Inferring a staging model";

pub async fn offer(studio: Studio, files: Vec<File>) -> Option<()> {
    let (inferred, model, held) = infer(studio, files).await?;
    dialog::choose("These are rows", preview(&inferred, &model), &[((), "Infer a staging model")]).await?;
    let id = shell::start_model(studio, Version::of(Model::Staging(model)));
    hand_over(Desk::of(studio, &id), inferred, held);
    studio.mode.set(Mode::Form);
    studio.go(Page::Model(id));
    Some(())
}

/// Replaces the open model's entities.
pub async fn infer_again(editing: Editing, desk: Desk, files: Vec<File>) -> Option<()> {
    let (inferred, model, held) = infer(editing.studio, files).await?;
    let has_fields = untrack(|| super::model(editing).with(|own| own.entities.iter().any(|it| !it.fields.is_empty())))?;
    if has_fields {
        let body =
            (view! { <p>"Their rules and repairs go too. Undo brings them back."</p> }, preview(&inferred, &model));
        dialog::confirm("Replace the entities?", body, "Replace").await?;
    }
    editing.change(None, |own| {
        own.staging_mut().map(|own| (own.entities, own.format) = (model.entities, own.format.or(&model.format)))
    })?;
    hand_over(desk, inferred, held);
    Some(())
}

fn hand_over(desk: Desk, inferred: InferredStaging, held: Held) {
    desk.entity.set(0);
    desk.suggested.set(inferred.suggestions);
    desk.receive(held);
}

/// None once the user knows why there is none.
async fn infer(studio: Studio, files: Vec<File>) -> Option<(InferredStaging, Staging, Held)> {
    let (mut sources, blobs) = shell::or_tell(with_progress(TITLE, async |_| unpack(&files).await).await?).await?;
    let inferred = loop {
        let job = InferStaging(sources.clone());
        match shell::or_tell(with_progress(TITLE, async |progress| worker::run_on(job, &blobs, progress).await).await?)
            .await?
        {
            Ok(inferred) => break inferred,
            Err(Stop::Asks(_, question)) => {
                // The model pins the answer, so it holds for all of the files.
                let answer = ask(&question).await?;
                for Source { format, .. } in &mut sources {
                    *format = format.or(&answer);
                }
            }
            Err(Stop::Nested(place)) => {
                dialog::choose("This data is nested", place, &[((), "Make a payload schema")]).await?;
                return kinds::import(Kind::Payload, studio, files).await.and(None);
            }
            Err(Stop::Failed(why)) => return shell::or_tell(Err(why)).await,
        }
    };
    let model = Version::read(&inferred.text, None).model?.staging()?.clone();
    for source in &mut sources {
        source.format = Format::default();
    }
    Some((inferred, model, Held::new(files, Some((sources, blobs)))))
}

fn preview(inferred: &InferredStaging, model: &Staging) -> AnyView {
    let entities = model.entities.iter().map(|entity| {
        let fields = entity.fields.iter().map(|field| format!("{} {}", field.name, field.field_type.name()));
        format!("{}: {}", model.table_name(entity), fields.collect::<Vec<_>>().join(", "))
    });
    view! {
        <p>{format!("Recognised {}.", counted(inferred.records, "record"))}</p>
        <Sentences sentences=entities.collect() />
        {(!inferred.notes.is_empty()).then(|| view! { <Sentences sentences=inferred.notes.clone() /> })}
    }
    .into_any()
}
