//! The general worker. Jobs on data yield between chunks, so checks are answered while a file streams.

mod blobs;
mod jobs;
mod sheets;
mod staging;

use schemawright_core::text::complete;
use schemawright_worker::{
    Call, Check, Compare, Complete, Decode, Deliver, ExportAsyncApi, ExportGluesync, ExportJsonSchema, Infer,
    InferStaging, Preview, Publish, Request, Retyped, Reverse, ShowPeriods, ShowRows, Survey, Try, WriteDelivered,
    WriteRows,
};

fn main() {
    schemawright_worker::serve(answer);
}

async fn answer(request: Request, call: &Call) {
    match request {
        Request::Check(job) => call.reply::<Check>(&Ok(jobs::check(&job))),
        Request::Complete(job) => call.reply::<Complete>(&Ok(complete(&job.before_cursor))),
        Request::Retyped(job) => call.reply::<Retyped>(&Ok(jobs::retyped(&job))),
        Request::Compare(job) => call.reply::<Compare>(&jobs::compare(&job)),
        Request::ExportJsonSchema(job) => call.reply::<ExportJsonSchema>(&jobs::export(&job)),
        Request::ExportAsyncApi(job) => call.reply::<ExportAsyncApi>(&jobs::export_asyncapi(&job)),
        Request::Publish(job) => call.reply::<Publish>(&jobs::publish(&job)),
        Request::Reverse(job) => call.reply::<Reverse>(&jobs::reverse(&job)),
        Request::ExportGluesync(job) => call.reply::<ExportGluesync>(&jobs::export_gluesync(&job)),
        Request::Preview(job) => call.reply::<Preview>(&jobs::preview(&job)),
        Request::Decode(job) => call.reply::<Decode>(&jobs::decode(&job, call).await),
        Request::Infer(job) => call.reply::<Infer>(&jobs::infer(&job, call).await),
        Request::Try(job) => call.reply::<Try>(&jobs::try_out(&job, call).await),
        Request::Deliver(job) => call.reply::<Deliver>(&Ok(staging::deliver(&job, call).await)),
        Request::Survey(job) => call.reply::<Survey>(&staging::survey(&job, call).await),
        Request::ShowRows(job) => call.reply::<ShowRows>(&staging::rows(&job, call).await),
        Request::ShowPeriods(job) => call.reply::<ShowPeriods>(&staging::periods(job, call).await),
        Request::InferStaging(job) => call.reply::<InferStaging>(&Ok(staging::infer(&job, call).await)),
        Request::WriteDelivered(job) => {
            call.reply_with_blob::<WriteDelivered>(staging::write(&job, call).await.map(|blob| ((), Some(blob))));
        }
        Request::WriteRows(job) => {
            call.reply_with_blob::<WriteRows>(jobs::write_rows(&job, call).await.map(|blob| ((), Some(blob))));
        }
    }
}
