//! What the inside of a quoted string stands for.

use std::borrow::Cow;

use super::lexer::quoted;

/// Takes what follows a backslash, and appends the bytes that it stands for.
type Escape = fn(&mut &[u8], &mut Vec<u8>);

pub(super) fn unescape((inside, quote): (&str, char), escape: Option<Escape>) -> Cow<'_, str> {
    if !inside.contains([quote, if escape.is_some() { '\\' } else { quote }]) {
        return inside.into();
    }
    String::from_utf8_lossy(&unescape_bytes(inside.as_bytes(), quote, escape)).into_owned().into()
}

fn unescape_bytes(mut rest: &[u8], quote: char, escape: Option<Escape>) -> Vec<u8> {
    let mut plain = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        match escape {
            Some(escape) if byte == b'\\' => escape(&mut rest, &mut plain),
            _ if char::from(byte) == quote => plain.extend(rest.split_off_first()),
            _ => plain.push(byte),
        }
    }
    plain
}

pub(super) fn as_in_mysql(rest: &mut &[u8], plain: &mut Vec<u8>) {
    match rest.split_off_first().copied().unwrap_or(b'\\') {
        b'0' => plain.push(0),
        b'b' => plain.push(8),
        b'n' => plain.push(b'\n'),
        b'r' => plain.push(b'\r'),
        b't' => plain.push(b'\t'),
        b'Z' => plain.push(0x1A),
        wildcard @ (b'%' | b'_') => plain.extend([b'\\', wildcard]),
        other => plain.push(other),
    }
}

pub(super) fn as_in_c(rest: &mut &[u8], plain: &mut Vec<u8>) {
    let (lead, radix, most) = match rest.first() {
        Some(b'0'..=b'7') => (0, 8, 3),
        Some(b'x') => (1, 16, 2),
        Some(b'u') => (1, 16, 4),
        Some(b'U') => (1, 16, 8),
        Some(b'b' | b'n' | b'r' | b't') => return as_in_mysql(rest, plain),
        _ => return plain.extend(rest.split_off_first().map(|&byte| if byte == b'f' { 12 } else { byte })),
    };
    let digits = rest[lead..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
    let (count, code) = digits.fold((0, 0), |(count, code), digit| (count + 1, code * radix + digit));
    match (count, most) {
        (0, _) => plain.push(rest[0]),
        (_, ..4) => plain.push(code.to_le_bytes()[0]),
        _ => plain.extend(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().bytes()),
    }
    *rest = &rest[lead + count..];
}

/// The bytes of the MySQL string that `text` starts with, and its length. They need not be text in any encoding.
pub fn mysql_bytes(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let length = quoted(text, b'\'', true)?;
    Some((unescape_bytes(&text[1..length - 1], '\'', Some(as_in_mysql)), length))
}
