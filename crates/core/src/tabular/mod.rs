//! The one reader of rows, as people really save them: with any separator and encoding, a title above the header, empty
//! rows, and their own way to write dates and numbers. It also reads flat JSON, and sheets that were turned into text.

mod conventions;
mod delimited;
mod evidence;
mod flat_json;
mod footer;
mod format;
mod header;
mod reader;
mod records;
mod shape;
mod split;

pub use self::conventions::{Conventions, DecimalMark};
pub(crate) use self::delimited::{Bookmark, Delimited};
pub use self::evidence::{Evidence, Question};
pub use self::format::{Format, Medium, Separator};
pub use self::header::{Head, Layout};
pub use self::reader::{Batch, Flaw, ROW_LIMIT, Reader, Row};
pub use self::records::Cell;
use self::records::Records;
pub use self::shape::Shape;

/// A name as headers are matched: whatever the case, and however its words are set apart.
pub fn folded(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The cells that a spreadsheet has put on the clipboard. Text with stray quotes is taken as it stands.
pub fn copied_cells(text: &str) -> Vec<Vec<String>> {
    let texts = |cells: Vec<Cell<'_>>| cells.into_iter().map(|cell| cell.text.to_owned()).collect();
    let quoted: Option<_> = Records::new(text, b'\t', &bumpalo::Bump::new())
        .map(|(_, cells, is_well_formed)| is_well_formed.then(|| texts(cells)))
        .collect();
    quoted.unwrap_or_else(|| text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect())
}
