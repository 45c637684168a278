//! The worker that speaks SQL. A job cannot yield inside SQLite, so the page cancels one by ending the worker.

mod replication;
mod sandbox;
mod scripts;

use schemawright_worker::{
    Call, DatabaseRequest, ExportSql, ExportWarehouse, ImportSql, Migrate, PreviewSql, UseSandbox,
};

fn main() {
    schemawright_worker::serve(answer);
}

async fn answer(request: DatabaseRequest, call: &Call) {
    match request {
        DatabaseRequest::ExportSql(job) => call.reply::<ExportSql>(&scripts::export(&job)),
        DatabaseRequest::ExportWarehouse(job) => call.reply::<ExportWarehouse>(&scripts::export_warehouse(&job)),
        DatabaseRequest::Migrate(job) => call.reply::<Migrate>(&scripts::migrate(&job)),
        DatabaseRequest::PreviewSql(job) => call.reply::<PreviewSql>(&scripts::preview(&job, call).await),
        DatabaseRequest::ImportSql(job) => call.reply::<ImportSql>(&scripts::import(&job, call).await),
        DatabaseRequest::UseSandbox(job) => call.reply_with_blob::<UseSandbox>(sandbox::run(job, call).await),
    }
}
