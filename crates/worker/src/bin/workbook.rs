//! The worker that turns workbooks into text, and packs and unpacks backups.

use schemawright_formats::archive::{self, ARCHIVE_LIMIT};
use schemawright_formats::workbook::{self, WORKBOOK_LIMIT};
use schemawright_worker::{Call, Job, Pack, Unpack, WorkbookRequest};
use web_sys::Blob;

fn main() {
    schemawright_worker::serve(async |request: WorkbookRequest, call: &Call| match request {
        WorkbookRequest::Unpack(job) => call.reply_with_blob::<Unpack>(unpack(&job, call).await),
        WorkbookRequest::Pack(job) => call.reply_with_blob::<Pack>(pack(job, call).await.map(|blob| ((), Some(blob)))),
    });
}

async fn unpack(job: &Unpack, call: &Call) -> Result<(<Unpack as Job>::Output, Option<Blob>), String> {
    let (mut names, mut sizes) = (Vec::new(), Vec::new());
    let mut write = |part: usize, bytes: &[u8]| {
        sizes.resize(part + 1, 0.0);
        sizes[part] += f64::from(u32::try_from(bytes.len()).unwrap_or(u32::MAX));
        call.output.write(bytes)
    };
    match job {
        Unpack::Sheets => {
            names = workbook::unpack(&call.head(0, WORKBOOK_LIMIT + 1).await?, &mut |sheet, text| {
                write(sheet, text.as_bytes())
            })?;
        }
        Unpack::Files => archive::unpack(&call.head(0, ARCHIVE_LIMIT + 1).await?, |name, bytes| {
            names.push(name.to_owned());
            write(names.len() - 1, bytes)
        })?,
    }
    Ok((names.into_iter().zip(sizes).collect(), Some(call.output.finish()?)))
}

async fn pack(job: Pack, call: &Call) -> Result<Blob, String> {
    call.output.write(&archive::pack(job.names.into_iter().zip(call.heads(ARCHIVE_LIMIT + 1).await?))?)?;
    call.output.finish()
}
