//! DBML as lines of words, with brackets as lines within them. What a line means is up to its reader.

const NESTING_LIMIT: usize = 32;

/// A line of a file or of a `{ }`, or what is between the commas of a `[ ]` or a `( )`.
#[derive(Default)]
pub(super) struct Line<'a> {
    /// The offset of its start.
    pub at: usize,
    pub words: Vec<Word<'a>>,
}

pub(super) struct Word<'a> {
    pub source: &'a str,
    pub kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    /// A name, a keyword or a number's digits.
    Plain,
    Mark,
    /// A name in double quotes.
    Quoted(String),
    Text(String),
    /// SQL in backticks.
    Code(&'a str),
    Block(Vec<Line<'a>>),
    Settings(Vec<Line<'a>>),
    Round(Vec<Line<'a>>),
}

/// The lines as far as they can be read, and else where and why that ended.
pub(super) fn read(text: &str) -> (Vec<Line<'_>>, Option<(usize, String)>) {
    let mut lines = Vec::new();
    let fault = Scanner { text, at: 0 }.lines(None, 0, &mut lines).err();
    (lines, fault)
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

type Scanned<T> = Result<T, (usize, String)>;

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn lines(&mut self, closing: Option<char>, depth: usize, lines: &mut Vec<Line<'a>>) -> Scanned<()> {
        let (opened, separator) = (self.at, if matches!(closing, None | Some('}')) { '\n' } else { ',' });
        if depth > NESTING_LIMIT {
            return Err((opened, format!("Brackets are nested past the limit of {NESTING_LIMIT} levels")));
        }
        let mut is_ended = true;
        loop {
            let start = self.at;
            let Some(first) = self.rest().chars().next() else {
                return closing
                    .map_or(Ok(()), |closing| Err((opened, format!("There is no {closing} for what opens here"))));
            };
            self.at += first.len_utf8();
            match first {
                _ if Some(first) == closing => return Ok(()),
                _ if first == separator || (first == '\r' && separator == '\n') => is_ended = true,
                _ if first.is_whitespace() => {}
                '/' if self.rest().starts_with('/') => {
                    self.at += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
                }
                '/' if self.rest().starts_with('*') => drop(self.through("*/", false)?),
                _ => {
                    let word = Word { kind: self.kind(first, depth)?, source: &self.text[start..self.at] };
                    // A block belongs to the words before it, even from the next line, and ends them.
                    let is_block = matches!(word.kind, Kind::Block(_));
                    match lines.last_mut().filter(|_| !is_ended || is_block) {
                        Some(line) => line.words.push(word),
                        None => lines.push(Line { at: start, words: vec![word] }),
                    }
                    is_ended = is_block;
                }
            }
        }
    }

    fn kind(&mut self, first: char, depth: usize) -> Scanned<Kind<'a>> {
        let is_plain = |it: char| it.is_alphanumeric() || it == '_';
        let mut within = |closing| {
            let mut lines = Vec::new();
            self.lines(Some(closing), depth + 1, &mut lines).map(|()| lines)
        };
        Ok(match first {
            '{' => Kind::Block(within('}')?),
            '[' => Kind::Settings(within(']')?),
            '(' => Kind::Round(within(')')?),
            '}' | ']' | ')' => {
                return Err((self.at - 1, format!("This {first} closes nothing, or something else is still open")));
            }
            '`' => Kind::Code(self.through("`", false)?),
            '"' => Kind::Quoted(unescaped(self.through("\"", true)?)),
            '\'' if self.rest().starts_with("''") => {
                self.at += 2;
                Kind::Text(unescaped(&unindented(self.through("\'\'\'", true)?)))
            }
            '\'' => Kind::Text(unescaped(self.through("'", true)?)),
            _ if is_plain(first) => {
                self.at += self.rest().find(|it| !is_plain(it)).unwrap_or(self.rest().len());
                Kind::Plain
            }
            _ => Kind::Mark,
        })
    }

    /// What comes before `end`.
    fn through(&mut self, end: &str, has_escapes: bool) -> Scanned<&'a str> {
        let (rest, mut is_escaped) = (self.rest(), false);
        let found = rest.char_indices().find(|&(offset, it)| {
            let is_end = !is_escaped && rest[offset..].starts_with(end);
            is_escaped = has_escapes && !is_escaped && it == '\\';
            is_end
        });
        let (length, _) = found.ok_or_else(|| (self.at, format!("There is no {end} for what opens here")))?;
        self.at += length + end.len();
        Ok(&rest[..length])
    }
}

fn unescaped(written: &str) -> String {
    let (mut text, mut characters) = (String::new(), written.chars());
    while let Some(character) = characters.next() {
        text.extend(match (character == '\\').then(|| characters.next()).flatten() {
            None => Some(character),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('\n') => None,
            Some('u') => {
                u32::from_str_radix(&characters.by_ref().take(4).collect::<String>(), 16).ok().and_then(char::from_u32)
            }
            escaped => escaped,
        });
    }
    text
}

/// Without the empty lines around it, and the indentation that all its lines have.
fn unindented(text: &str) -> String {
    let filled = || text.lines().filter(|line| !line.trim().is_empty());
    let indent = filled().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    text.lines()
        .map(|line| line.get(indent..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n")
        .trim_matches('\n')
        .to_owned()
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.source.eq_ignore_ascii_case(keyword)
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Plain => Some(self.source),
            Kind::Quoted(name) => Some(name),
            _ => None,
        }
    }
}

impl<'a> Line<'a> {
    pub fn starts_with(&self, keyword: &str) -> bool {
        self.words[0].is(keyword)
    }

    /// The words without the `[ ]` and the `{ }` that may end them, then the lines of each of those.
    pub fn parts(&self) -> (&[Word<'a>], &[Self], &[Self]) {
        let (words, block) = match &self.words[..] {
            [words @ .., Word { kind: Kind::Block(block), .. }] => (words, &block[..]),
            words => (words, &[][..]),
        };
        match words {
            // `int[]` and `int[3]` are types.
            [words @ .., Word { kind: Kind::Settings(settings), .. }]
                if settings.iter().any(|it| it.words[0].source.parse::<u32>().is_err()) =>
            {
                (words, settings, block)
            }
            words => (words, &[], block),
        }
    }

    /// `not null` or `note: 'text'` as a key in lower case, and the words of any value.
    pub fn setting(&self) -> (String, &[Word<'a>]) {
        let end = self
            .words
            .iter()
            .position(|it| it.is(":") || matches!(it.kind, Kind::Block(_)))
            .unwrap_or(self.words.len());
        let key: Vec<&str> = self.words[..end].iter().map(|it| it.source).collect();
        let value = match &self.words[end..] {
            [Word { kind: Kind::Block(lines), .. }] => lines.first().map_or(&[][..], |it| &it.words),
            [_, value @ ..] => value,
            [] => &[],
        };
        (key.join(" ").to_lowercase(), value)
    }
}

/// The words without their quotes, and with a space between those that need one.
pub(super) fn spelling(words: &[Word<'_>]) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        text.extend((index > 0 && word.name().is_some() && words[index - 1].name().is_some()).then_some(' '));
        text.push_str(match &word.kind {
            Kind::Quoted(text) | Kind::Text(text) => text,
            Kind::Code(code) => code,
            _ => word.source,
        });
    }
    text
}

/// The names of `a.b.c`, and the words after them.
pub(super) fn path<'w, 'a>(mut words: &'w [Word<'a>]) -> (Vec<String>, &'w [Word<'a>]) {
    let mut names = Vec::new();
    while let Some(name) = words.first().and_then(Word::name) {
        names.push(name.to_owned());
        match &words[1..] {
            [point, rest @ ..] if point.is(".") => words = rest,
            rest => return (names, rest),
        }
    }
    (names, words)
}
