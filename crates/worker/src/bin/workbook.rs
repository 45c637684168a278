//! The worker that turns workbooks into text.

use schemawright_formats::workbook::{self, WORKBOOK_LIMIT};
use schemawright_worker::{BlobWriter, Call, Job, Unpack, WorkbookRequest};
use web_sys::Blob;

fn main() {
    schemawright_worker::serve(async |_: WorkbookRequest, call: &Call| {
        call.reply_with_blob::<Unpack>(unpack(call).await);
    });
}

async fn unpack(call: &Call) -> Result<(<Unpack as Job>::Output, Option<Blob>), String> {
    let (writer, mut sizes) = (BlobWriter::default(), Vec::new());
    let names = workbook::unpack(&call.head(0, WORKBOOK_LIMIT + 1).await?, &mut |sheet, text| {
        sizes.resize(sheet + 1, 0.0);
        sizes[sheet] += f64::from(u32::try_from(text.len()).unwrap_or(u32::MAX));
        writer.write(text.as_bytes())
    })?;
    Ok((names.into_iter().zip(sizes).collect(), Some(writer.finish()?)))
}
