//! The jobs that the page gives its workers, and their results. Models travel as text, data as blobs.
//!
//! The page posts `[id, request, ...blobs]`, or `[id]` to cancel. A worker posts `[]` once it is ready, then for each
//! job any number of `[id, fraction done]` and one `[id, result, attachment?]`. Requests and results are JSON.

mod blob_writer;
mod call;
mod client;
mod database;
mod deliveries;
mod exchange;
mod general;
mod pace;
mod packed;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::call::{Call, UNREADABLE, cores, serve};
pub use self::client::{Pending, stop};
pub use self::database::*;
pub use self::deliveries::*;
pub use self::exchange::*;
pub use self::general::*;
pub use self::pace::{Pace, give_way};
pub use self::packed::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worker {
    General,
    /// Carries SQLite and the SQL reader and generator, and so is loaded only when they are needed.
    Database,
    /// Reads XLSX and other ZIP archives, and is loaded as late.
    Workbook,
    /// One more like the general worker, with which that shares a large file.
    Helper(usize),
}

impl Worker {
    pub fn binary(self) -> &'static str {
        match self {
            Self::General | Self::Helper(_) => "worker",
            Self::Database => "database",
            Self::Workbook => "workbook",
        }
    }
}

pub trait Job {
    type Output: Serialize + DeserializeOwned;
    const WORKER: Worker;

    fn into_request(self) -> String;
}

/// What a job gives, or a sentence on why it could not.
pub type Outcome<J> = Result<<J as Job>::Output, String>;

macro_rules! jobs {
    ($request:ident for $worker:ident: $($job:ident -> $output:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum $request {
            $($job($job),)*
        }

        $(
            impl $crate::Job for $job {
                type Output = $output;
                const WORKER: $crate::Worker = $crate::Worker::$worker;

                fn into_request(self) -> String {
                    serde_json::to_string(&$request::$job(self)).unwrap_or_default()
                }
            }
        )*
    };
}
use jobs;
