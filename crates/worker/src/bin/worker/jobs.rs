//! Each job, as a few calls into the core.

use schemawright_core::definition;
use schemawright_core::diagnostic::{Code, Diagnostic, Noted};
use schemawright_core::input::{self, Framing};
use schemawright_core::model::Model;
use schemawright_core::path::Path;
use schemawright_core::payload::{self, Inference, RowSink, Schema, Validator};
use schemawright_core::project::{Project, name_clash};
use schemawright_core::sheet::Room;
use schemawright_core::sheet::RowWriter;
use schemawright_core::text::{self, File, Problem};
use schemawright_worker::{
    Call, Check, Compare, Decode, Infer, Inferred, Outcome, Preview, Publish, Retyped, Reverse, Stored, Surroundings,
    Trial, Try, WriteRows,
};
use web_sys::Blob;

use crate::blobs::Blobs;
use crate::sheets::Sheets;

pub fn check(job: &Check) -> Vec<Problem> {
    let top = Path::default();
    let reading = text::read_and(&job.text, |file| match (file, &job.surroundings) {
        (File::Model(model), Some(Surroundings { taken, neighbours, saved })) => {
            let (around, saved) =
                (project(neighbours).unwrap_or_default(), saved.as_deref().and_then(|it| project(it).ok()));
            let context = around.context(Some(model));
            // A definition whose entity type is gone must be free to take another.
            let saved = saved
                .as_ref()
                .and_then(|saved| saved.models.first()?.definition())
                .filter(|it| context.library.type_of(it).is_some());
            let changes = model.definition().zip(saved).into_iter().flat_map(|(it, saved)| it.check_against(saved));
            let clash = taken.iter().map(|taken| name_clash(taken, &top));
            clash.chain(changes).chain(model.check(&top, &context)).collect()
        }
        (File::Project(_), Some(_)) => {
            vec![Diagnostic::error(Code::WrongValue, top, "This is a whole project. Bring it in with Open file.")]
        }
        (_, None) => file.check(),
    });
    reading.problems
}

pub fn separate(text: &str) -> Option<(String, Vec<String>)> {
    let mut project = project(text).ok()?;
    let models = std::mem::take(&mut project.models);
    Some((text::write(&project), models.iter().map(text::write).collect()))
}

pub fn compare(Compare { projects: [old, new] }: &Compare) -> Outcome<Compare> {
    Ok(schemawright_core::diff::compare(&project(old)?, &project(new)?))
}

pub fn retyped(job: &Retyped) -> Vec<String> {
    let payload = |text| project(text).ok()?.models.first()?.schema().cloned();
    let schemas = payload(&job.text).zip(payload(&job.earlier));
    schemas.map_or_default(|(schema, earlier)| payload::retyped_columns(&schema, &earlier))
}

pub fn publish(job: &Publish) -> Outcome<Publish> {
    let project = project(&job.project)?;
    let first = project.models.first().and_then(Model::definition).ok_or("There is no definition.")?;
    definition::publish(first, &project.context(None).library, &job.transaction_type, &job.message)
}

pub fn preview(job: &Preview) -> Outcome<Preview> {
    payload::preview(&schema(&job.text)?.root, &job.sample)
}

pub async fn decode(call: &Call) -> Outcome<Decode> {
    input::decode(&call.head(0, text::SIZE_LIMIT + 1).await?)
}

pub async fn infer(job: &Infer, call: &Call) -> Outcome<Infer> {
    let mut inference = Inference::default();
    let mut framings = Vec::new();
    for index in 0..call.blobs.len() {
        framings.push(inference.read_file(&Blobs(call), index, job.framing).await?);
    }
    let messages = inference.messages();
    let Noted { value, notes } = inference.finish(&Inference::name_for(&job.stem))?;
    Ok(Inferred { text: text::write(&Model::Payload(value)), notes, messages, framings })
}

pub async fn try_out(job: &Try, call: &Call) -> Outcome<Try> {
    let (validator, framings) = run(job, call, Sheets::new).await?;
    let sheets = validator.sink.filled.into_iter().zip(validator.matched);
    let sheets = sheets.map(|((schema, sheet), matched)| Stored { schema, matched, sheet: sheet.into() }).collect();
    Ok(Trial { report: validator.report, framings, sheets, is_capped: validator.sink.is_capped })
}

pub async fn write_rows(job: &WriteRows, call: &Call) -> Result<Blob, String> {
    run(&job.trial, call, |schemas| RowWriter::of_one(schemas, job.schema, job.format)).await?;
    call.output.finish()
}

async fn run<S: RowSink>(
    job: &Try,
    call: &Call,
    sink: impl FnOnce(&[Schema]) -> S,
) -> Result<(Validator<S>, Vec<Framing>), String> {
    let schemas: Vec<Schema> = job.schemas.iter().map(|text| schema(text)).collect::<Result<_, _>>()?;
    let mut validator = Validator::new(&schemas, sink(&schemas))?;
    let mut framings = Vec::new();
    for (index, name) in job.files.iter().enumerate() {
        validator.file = (job.files.len() > 1).then(|| name.clone());
        framings.push(validator.read_file(&Blobs(call), index, job.framing).await?);
    }
    Ok((validator, framings))
}

pub fn project(text: &str) -> Result<Project, String> {
    text::read(text).file.map(File::into_project).ok_or_else(|| "The model has errors.".to_owned())
}

fn schema(text: &str) -> Result<Schema, String> {
    let project = project(text)?;
    project.models.first().ok_or("There is no model.")?.message_schema(&project.context(None))
}

pub fn reverse(job: &Reverse) -> Outcome<Reverse> {
    let project = project(&job.project)?;
    let entity = project.models.first().and_then(|model| model.entity()).ok_or("The entity cannot be read.")?;
    let mut reversed = entity.plan(&project.context(None).catalog)?.reverse(&job.documents);
    for (name, sheet) in reversed.tables.iter_mut().filter(|(_, sheet)| sheet.rows.len() > Room::ROWS) {
        *name = format!("{name}, the first {} of {} rows", Room::ROWS, sheet.rows.len());
        sheet.rows.truncate(Room::ROWS);
    }
    Ok(reversed)
}
