//! A browser optimises code only once it has run for a while, so the examples are run while the user chooses a file.

use js_sys::{Array, Uint8Array};
use schemawright_core::files::Team;
use schemawright_core::sheet::RowFormat;
use schemawright_core::staging::delivery::Source;
use schemawright_worker::{Call, Deliver, Infer, Try, WriteRows};
use web_sys::Blob;

use crate::{jobs, staging};

macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("../../../../../examples/", $name))
    };
}

/// Enough for the code that is run for each value to be optimised.
const LENGTH: usize = 1 << 20;

/// Cancelling it ends the step at hand, and so all.
pub async fn warm_up(call: &Call) -> Option<()> {
    let on = |text: &str, length: usize| {
        let bytes = Uint8Array::from(text.repeat(length.div_ceil(text.len())).as_bytes());
        Some(call.on(Blob::new_with_u8_array_sequence(&Array::of1(&bytes)).ok()?))
    };
    let messages = on(example!("boiler.ndjson"), LENGTH)?;
    let trial = Try { schemas: vec![example!("boiler.json").to_owned()], files: vec![String::new()], framing: None };
    jobs::write_rows(&WriteRows { trial: trial.clone(), schema: 0, format: RowFormat::Csv }, &messages).await.ok()?;
    jobs::infer(&Infer { stem: String::new(), framing: None }, &messages).await.ok()?;
    let sources = vec![Source { file: "prices.csv".to_owned(), ..Source::default() }];
    let delivery = Deliver { id: None, model: example!("prices.json").to_owned(), sources };
    staging::deliver(&delivery, &on(example!("prices.csv"), LENGTH)?).await.ok()?;
    // This one is long enough to start the helpers.
    jobs::try_out(&trial, &on(example!("boiler.ndjson"), usize::try_from(Team::PART).ok()? + 1)?).await.ok().map(drop)
}
