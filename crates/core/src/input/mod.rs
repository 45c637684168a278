//! From the bytes of a file, pushed in chunks of any size, to its JSON messages.

mod decode;
mod framing;
mod lines;
pub(crate) mod parser;
mod resume;
mod splitter;
mod stream;
mod strings;
mod unreadable;

pub(crate) use self::decode::{AnyDecoder, NOT_TEXT, ensure_text};
pub use self::decode::{decode, decode_any, decode_head};
pub(crate) use self::framing::is_one_value;
pub use self::framing::{Expectation, Framing};
pub use self::lines::Lines;
pub use self::stream::{Consumer, MESSAGE_LIMIT, Stream};
pub use self::unreadable::Unreadable;
