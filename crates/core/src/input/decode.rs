//! Bytes to text. JSON is UTF-8, or UTF-16 after a byte-order mark, with any line ends; other files are in any encoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, UTF_8};

use crate::text::SIZE_LIMIT;

/// ASCII's "substitute" stands for bytes that are not text. JSON allows it nowhere, so a parser stops there rather than
/// read something else.
pub(super) const NOT_TEXT: char = '\x1A';

pub(super) struct Decoder {
    decoder: encoding_rs::Decoder,
    after_return: bool,
}

impl Decoder {
    pub fn new() -> Self {
        Self { decoder: UTF_8.new_decoder(), after_return: false }
    }

    /// Appends `bytes` as text in which each line ends with one line feed.
    pub fn append(&mut self, mut bytes: &[u8], is_last: bool, text: &mut String) {
        let start = text.len();
        loop {
            text.reserve(bytes.len() + 8);
            let (result, read) = self.decoder.decode_to_string_without_replacement(bytes, text, is_last);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => text.push(NOT_TEXT),
            }
        }
        if self.after_return || memchr::memchr(b'\r', &text.as_bytes()[start..]).is_some() {
            let added = text.split_off(start);
            self.append_lines(&added, text);
        }
    }

    /// Turns CR LF and CR into LF.
    fn append_lines(&mut self, mut added: &str, text: &mut String) {
        while !added.is_empty() {
            if std::mem::take(&mut self.after_return) {
                added = added.strip_prefix('\n').unwrap_or(added);
            }
            let Some(end) = memchr::memchr(b'\r', added.as_bytes()) else { return text.push_str(added) };
            text.extend([&added[..end], "\n"]);
            (added, self.after_return) = (&added[end + 1..], true);
        }
    }
}

/// The text of a whole model or project file, or why it has none.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > SIZE_LIMIT as usize {
        return Err(format!("the file is over the limit of {} MiB", SIZE_LIMIT >> 20));
    }
    let text = decode_head(bytes);
    match text.lines().position(|line| line.contains(NOT_TEXT)) {
        Some(index) => Err(format!("line {} is not UTF-8 text; save the file as UTF-8", index + 1)),
        None => Ok(text),
    }
}

/// The start of a file, good enough to tell what it is.
pub fn decode_head(bytes: &[u8]) -> String {
    let mut text = String::new();
    Decoder::new().append(bytes, true, &mut text);
    text
}

/// The text of a file that does not say what its encoding is, or why it has none.
pub fn decode_any(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if text.bytes().take(64).any(|byte| byte == 0) {
        return Err("This is not text. Save a workbook as CSV, and UTF-16 with its byte-order mark.".to_owned());
    }
    Ok(text)
}
