//! Line numbers, counted only when they are asked for.

/// The lines of the part of a file that is in memory.
pub struct Lines<'a> {
    text: &'a [u8],
    /// Where the current message starts.
    pub(super) origin: usize,
    /// The latest place asked for, and its line.
    known: (usize, u64),
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], first_line: u64) -> Self {
        Self { text, origin: 0, known: (0, first_line) }
    }

    /// The line of the byte `offset` bytes into the current message.
    pub fn of(&mut self, offset: usize) -> u64 {
        self.at(self.origin + offset)
    }

    pub(super) fn at(&mut self, position: usize) -> u64 {
        let (known, line) = self.known;
        let position = position.min(self.text.len());
        let between = memchr::memchr_iter(b'\n', &self.text[known.min(position)..known.max(position)]).count() as u64;
        self.known = (position, if position < known { line - between } else { line + between });
        self.known.1
    }
}
