//! The general worker. Jobs on data yield between chunks, so checks are answered while a file streams.

mod blobs;
mod exchange;
mod jobs;
mod sheets;
mod staging;
mod warm_up;

use schemawright_core::files::run_errand;
use schemawright_core::text::complete;
use schemawright_formats::link;
use schemawright_worker::{
    Arrange, Call, Check, Compare, Complete, Decode, Deliver, Export, Help, Import, Infer, InferStaging, Preview,
    Publish, Receive, Recognise, Request, Retyped, Reverse, Separate, Share, ShowPeriods, ShowRows, Survey, Try,
    WarmUp, WriteDelivered, WriteRows,
};

use self::blobs::Blobs;

fn main() {
    schemawright_worker::serve(answer);
}

async fn answer(request: Request, call: &Call) {
    match request {
        Request::Check(job) => call.reply::<Check>(&Ok(jobs::check(&job))),
        Request::WarmUp(_) => call.reply::<WarmUp>(&warm_up::warm_up(call).await.ok_or_else(String::new)),
        Request::Separate(Separate(text)) => call.reply::<Separate>(&Ok(jobs::separate(&text))),
        Request::Arrange(Arrange(outline)) => call.reply::<Arrange>(&Ok((outline.clone(), outline.boxes()))),
        Request::Complete(job) => call.reply::<Complete>(&Ok(complete(&job.before_cursor))),
        Request::Retyped(job) => call.reply::<Retyped>(&Ok(jobs::retyped(&job))),
        Request::Compare(job) => call.reply::<Compare>(&jobs::compare(&job)),
        Request::Recognise(job) => call.reply::<Recognise>(&exchange::recognise(&job, call).await),
        Request::Import(job) => call.reply::<Import>(&exchange::import(job, call).await),
        Request::Export(job) => call.reply::<Export>(&exchange::export(&job)),
        Request::Share(job) => call.reply::<Share>(&exchange::share(&job)),
        Request::Receive(job) => call.reply::<Receive>(&link::unpack(&job.packed)),
        Request::Publish(job) => call.reply::<Publish>(&jobs::publish(&job)),
        Request::Reverse(job) => call.reply::<Reverse>(&jobs::reverse(&job)),
        Request::Preview(job) => call.reply::<Preview>(&jobs::preview(&job)),
        Request::Decode(_) => call.reply::<Decode>(&jobs::decode(call).await),
        Request::Infer(job) => call.reply::<Infer>(&jobs::infer(&job, call).await),
        Request::Try(job) => call.reply::<Try>(&jobs::try_out(&job, call).await),
        Request::Deliver(job) => call.reply::<Deliver>(&Ok(staging::deliver(&job, call).await)),
        Request::Survey(job) => call.reply::<Survey>(&staging::survey(&job, call).await),
        Request::ShowRows(job) => call.reply::<ShowRows>(&staging::rows(&job, call).await),
        Request::ShowPeriods(job) => call.reply::<ShowPeriods>(&staging::periods(job, call).await),
        Request::InferStaging(job) => call.reply::<InferStaging>(&Ok(staging::infer(&job, call).await)),
        Request::Help(Help(errand)) => {
            call.reply_with_bytes::<Help>(&run_errand(&errand, &Blobs(call)).await.unwrap_or_default());
        }
        Request::WriteDelivered(job) => {
            call.reply_with_blob::<WriteDelivered>(staging::write(&job, call).await.map(|blob| ((), Some(blob))));
        }
        Request::WriteRows(job) => {
            call.reply_with_blob::<WriteRows>(jobs::write_rows(&job, call).await.map(|blob| ((), Some(blob))));
        }
    }
}
