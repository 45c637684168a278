//! Bytes to text. JSON is UTF-8, or UTF-16 after a byte-order mark, with any line ends; other files are in any encoding.

use std::borrow::Cow;
use std::str::Utf8Chunk;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::text::SIZE_LIMIT;

/// ASCII's "substitute" stands for bytes that are not text. JSON allows it nowhere, so a parser stops there rather than
/// read something else.
pub(crate) const NOT_TEXT: char = '\x1A';

/// How much of a file, from its first byte that is not ASCII, tells its encoding.
const TELLING: usize = 32 << 10;

pub(super) struct Decoder {
    decoder: encoding_rs::Decoder,
    after_return: bool,
}

impl Decoder {
    pub fn new() -> Self {
        Self { decoder: UTF_8.new_decoder(), after_return: false }
    }

    /// For the middle of a file, where nothing is a byte-order mark.
    pub fn resumed() -> Self {
        Self { decoder: UTF_8.new_decoder_without_bom_handling(), after_return: false }
    }

    pub fn is_utf8(&self) -> bool {
        self.decoder.encoding() == UTF_8
    }

    /// Appends `bytes` as text in which each line ends with one line feed.
    pub fn append(&mut self, bytes: &[u8], is_last: bool, text: &mut String) {
        let start = text.len();
        append(&mut self.decoder, bytes, is_last, text);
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

/// Decodes a file in any encoding. All agree on ASCII, so the choice waits for the first byte that is not.
pub(crate) struct AnyDecoder {
    decoder: Option<encoding_rs::Decoder>,
    waiting: Vec<u8>,
    /// Where in the text some bytes first were none. Before that, a [`NOT_TEXT`] is the file's own.
    pub failed_at: Option<usize>,
}

impl AnyDecoder {
    pub fn new(pinned: Option<&'static Encoding>) -> Self {
        Self { decoder: pinned.map(Encoding::new_decoder), waiting: Vec::new(), failed_at: None }
    }

    /// For the middle of a file whose start has [chosen](Self::choice) this.
    pub fn resumed(choice: Option<&'static Encoding>) -> Self {
        Self { decoder: choice.map(Encoding::new_decoder_without_bom_handling), ..Self::new(None) }
    }

    pub fn choice(&self) -> Option<&'static Encoding> {
        self.decoder.as_ref().map(encoding_rs::Decoder::encoding)
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.choice().unwrap_or(UTF_8)
    }

    /// Whether what follows a line feed can be decoded without what came before it.
    pub fn is_resumable(&self) -> bool {
        self.waiting.is_empty() && self.failed_at.is_none() && self.encoding().is_ascii_compatible()
    }

    pub fn append(&mut self, bytes: &[u8], is_last: bool, text: &mut String) {
        if let Some(decoder) = &mut self.decoder {
            self.failed_at = self.failed_at.or(append(decoder, bytes, is_last, text));
            return;
        }
        let ascii = if !self.waiting.is_empty() {
            0
        } else if bytes.is_ascii() {
            bytes.len()
        } else {
            Encoding::ascii_valid_up_to(bytes)
        };
        append(&mut UTF_8.new_decoder_without_bom_handling(), &bytes[..ascii], true, text);
        self.waiting.extend_from_slice(&bytes[ascii..]);
        if self.waiting.len() > TELLING || (is_last && !self.waiting.is_empty()) {
            let bytes = std::mem::take(&mut self.waiting);
            self.decoder = Some(guess(&bytes[..bytes.len().min(TELLING)], bytes.len() <= TELLING).new_decoder());
            self.append(&bytes, is_last, text);
        }
    }
}

/// Returns the place in `text` of the first bytes that are none.
fn append(decoder: &mut encoding_rs::Decoder, mut bytes: &[u8], is_last: bool, text: &mut String) -> Option<usize> {
    let mut failed_at = None;
    loop {
        text.reserve(bytes.len() + 8);
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, text, is_last);
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty => return failed_at,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => {
                failed_at.get_or_insert(text.len());
                text.push(NOT_TEXT);
            }
        }
    }
}

/// A byte-order mark overrules this. The domain makes Windows-1252 win where a few accents say little.
fn guess(bytes: &[u8], is_last: bool) -> &'static Encoding {
    // For the detector one stray byte rules out UTF-8, which would garble all the rest.
    let letters = |chunk: &Utf8Chunk<'_>| chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
    let (good, bad) =
        bytes.utf8_chunks().fold((0, 0), |(good, bad), it| (good + letters(&it), bad + it.invalid().len()));
    if good > bad {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_last);
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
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
    let (text, ..) = guess(bytes, true).decode(bytes);
    ensure_text(&text).map(|()| text)
}

pub(crate) fn ensure_text(head: &str) -> Result<(), String> {
    if head.bytes().take(64).filter(|&byte| byte == 0).count() > 2 {
        return Err("This is not text. Save a workbook as CSV, and UTF-16 with its byte-order mark.".to_owned());
    }
    Ok(())
}
