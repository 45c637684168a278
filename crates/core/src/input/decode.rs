//! Bytes to text: UTF-8, or UTF-16 after a byte-order mark, with any line ends.

use encoding_rs::{DecoderResult, UTF_8};

use crate::text::SIZE_LIMIT;

/// Stands for bytes that are not text. No UTF-8 contains it, so a parser stops there rather than read something else.
pub(super) const NOT_TEXT: u8 = 0xFF;

pub(super) struct Decoder {
    decoder: encoding_rs::Decoder,
    after_return: bool,
}

impl Decoder {
    pub fn new() -> Self {
        Self { decoder: UTF_8.new_decoder(), after_return: false }
    }

    /// Appends `bytes` as UTF-8, in which each line ends with one line feed.
    pub fn append(&mut self, mut bytes: &[u8], is_last: bool, text: &mut Vec<u8>) {
        let start = text.len();
        let mut end = start;
        loop {
            if text.len() < end + bytes.len() + 8 {
                text.resize(end + bytes.len() + 8, 0);
            }
            let room = text.len() - 1;
            let (result, read, written) =
                self.decoder.decode_to_utf8_without_replacement(bytes, &mut text[end..room], is_last);
            bytes = &bytes[read..];
            end += written;
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    text[end] = NOT_TEXT;
                    end += 1;
                }
            }
        }
        let length = self.unify_line_ends(&mut text[start..end]);
        text.truncate(start + length);
    }

    /// Turns CR LF and CR into LF, in place, and returns the new length.
    fn unify_line_ends(&mut self, text: &mut [u8]) -> usize {
        let (mut read, mut written) = (0, 0);
        while read < text.len() {
            if std::mem::take(&mut self.after_return) && text[read] == b'\n' {
                read += 1;
            }
            let found = memchr::memchr(b'\r', &text[read..]);
            let end = found.map_or(text.len(), |length| read + length + 1);
            if found.is_some() {
                text[end - 1] = b'\n';
                self.after_return = true;
            }
            if read != written {
                text.copy_within(read..end, written);
            }
            written += end - read;
            read = end;
        }
        written
    }
}

/// The text of a whole model or project file, or why it has none.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > SIZE_LIMIT as usize {
        return Err(format!("the file is over the limit of {} MiB", SIZE_LIMIT >> 20));
    }
    let mut text = Vec::new();
    Decoder::new().append(bytes, true, &mut text);
    String::from_utf8(text).map_err(|error| {
        let line = memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count() + 1;
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })
}

/// The start of a file, good enough to tell what it is.
pub fn decode_head(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}
