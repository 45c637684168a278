//! The jobs on deliveries. Staging holds only the latest.

use std::cell::RefCell;
use std::rc::Rc;

use schemawright_core::model::Model;
use schemawright_core::staging::delivery::{Delivery, Stop, Verdict};
use schemawright_core::staging::{self, Inferred};
use schemawright_core::text;
use schemawright_formats::delivered_rows;
use schemawright_worker::{
    Call, Deliver, InferStaging, InferredStaging, Outcome, ShowPeriods, ShowRows, Survey, WriteDelivered,
};
use web_sys::Blob;

use crate::blobs::Blobs;
use crate::jobs::project;

thread_local! {
    static LATEST: RefCell<Option<(Deliver, Rc<Delivery>)>> = RefCell::default();
}

pub async fn deliver(job: &Deliver, call: &Call) -> Result<Verdict, Stop> {
    Ok(validated(job, call).await?.verdict.clone())
}

pub async fn survey(Survey(job): &Survey, call: &Call) -> Outcome<Survey> {
    let (delivery, mut overviews) = (again(job, call).await?, Vec::new());
    for entity in 0..delivery.model.entities.len() {
        overviews.push(delivery.overview(entity, &Blobs(call)).await?);
    }
    Ok(overviews)
}

pub async fn rows(job: &ShowRows, call: &Call) -> Outcome<ShowRows> {
    again(&job.delivery, call).await?.page(job.entity, job.paging, &Blobs(call)).await
}

pub async fn periods(job: ShowPeriods, call: &Call) -> Outcome<ShowPeriods> {
    Ok(again(&job.delivery, call).await?.periods(job.entity, job.key))
}

pub async fn write(job: &WriteDelivered, call: &Call) -> Result<Blob, String> {
    let delivery = again(&job.delivery, call).await?;
    delivered_rows::write(&delivery, job.rows, job.format, &Blobs(call), &mut |bytes| call.output.write(bytes)).await?;
    call.output.finish()
}

pub async fn infer(InferStaging(sources): &InferStaging, call: &Call) -> Result<InferredStaging, Stop> {
    let Inferred { model, records, notes, suggestions } = staging::infer(None, sources, &Blobs(call)).await?;
    Ok(InferredStaging { text: text::write(&Model::Staging(model)), records, notes, suggestions })
}

async fn validated(job: &Deliver, call: &Call) -> Result<Rc<Delivery>, Stop> {
    let kept = LATEST.with_borrow_mut(|latest| {
        latest.take_if(|(kept, _)| job.id.is_some() && kept != job);
        latest.as_ref().filter(|(kept, _)| kept == job).map(|(_, delivery)| delivery.clone())
    });
    if let Some(delivery) = kept {
        return Ok(delivery);
    }
    let model =
        project(&job.model)?.models.first().and_then(Model::staging).cloned().ok_or("There is no model.".to_owned())?;
    let delivery = Rc::new(Delivery::validate(model, &job.sources, &Blobs(call)).await?);
    if job.id.is_some() {
        LATEST.set(Some((job.clone(), delivery.clone())));
    }
    Ok(delivery)
}

/// For a job that follows a verdict, and so has had its questions answered.
async fn again(job: &Deliver, call: &Call) -> Result<Rc<Delivery>, String> {
    validated(job, call).await.map_err(|stop| match stop {
        Stop::Asks(_, question) => question.to_string(),
        Stop::Nested(why) | Stop::Failed(why) => why,
    })
}
