//! DBML, the exchange format of diagram tools, in and out.

mod read;
mod relations;
mod syntax;
mod write;

pub use self::read::import;
pub use self::write::export;

/// Whether a line of the text that starts so opens a table, or else a project.
pub fn is_dbml(head: &str) -> bool {
    let head = head[..head.floor_char_boundary(256 << 10)].trim_start();
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    while let Some(line) = lines.next() {
        let (word, rest) = line.split_once([' ', '\t']).unwrap_or_default();
        let opens = rest.contains('{') || lines.peek().is_some_and(|next| next.starts_with('{'));
        if opens && ["table", "project"].iter().any(|it| word.eq_ignore_ascii_case(it)) {
            return !head.starts_with(['{', '[']);
        }
    }
    false
}
