//! From the bytes of a script to its text.

use std::borrow::Cow;

use memchr::memmem;
use schemawright_core::input::decode_any;
use schemawright_core::sql::mysql_bytes;

/// mysqldump writes raw bytes amid its UTF-8, which must not be taken for another encoding.
pub fn decode_script(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    if memmem::find(&bytes[..bytes.len().min(4096)], b"SET NAMES utf8").is_none() {
        return decode_any(bytes).map(|text| if text.contains('\n') { text } else { text.replace('\r', "\n").into() });
    }
    let (mut text, mut rest) = (String::with_capacity(bytes.len()), bytes);
    while let Some(start) = memmem::find(rest, b"_binary '") {
        let (before, literal) = rest.split_at(start + b"_binary ".len());
        let binary = mysql_bytes(literal).filter(|_| matches!(before[..start].last(), Some(b'(' | b',')));
        let (digits, length) = binary.map_or_default(|(bytes, length)| (format!("x'{}'", hex::encode(bytes)), length));
        text.extend([String::from_utf8_lossy(before), digits.into()]);
        rest = &literal[length..];
    }
    Ok((text + &String::from_utf8_lossy(rest)).into())
}
