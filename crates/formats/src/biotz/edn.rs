//! As much of EDN as a schema has. Numbers keep their digits, and every form its line.

use schemawright_core::payload::DEPTH_LIMIT;

/// An item takes up to three levels: its entry, `nilable`, and itself.
const NESTING_LIMIT: usize = 3 * DEPTH_LIMIT + 8;

pub(super) struct Form<'a> {
    pub line: u64,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// A keyword, a number, `true`, `false` or `nil`.
    Atom(&'a str),
    Text(String),
    Vector(Vec<Form<'a>>),
    /// Keys and values in turn.
    Map(Vec<Form<'a>>),
}

/// Every form of `text`. Fails with a sentence.
pub(super) fn read(text: &str) -> Result<Vec<Form<'_>>, String> {
    let mut reader = Reader { rest: text, line: 1 };
    reader.forms(None, 0).map_err(|why| format!("Line {}: {why}.", reader.line))
}

struct Reader<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Reader<'a> {
    /// Up to `closing`, which was opened on the line that comes with it, or else to the end.
    fn forms(&mut self, closing: Option<(char, u64)>, depth: usize) -> Result<Vec<Form<'a>>, String> {
        if depth > NESTING_LIMIT {
            return Err(format!("the text is nested past the limit of {NESTING_LIMIT} levels"));
        }
        let (mut forms, mut discards) = (Vec::new(), 0);
        loop {
            self.take_while(is_space);
            let (line, start) = (self.line, self.rest);
            let content = match (self.next(), closing) {
                (None, None) => return Ok(forms),
                (Some(found), Some((wanted, _))) if found == wanted => return Ok(forms),
                (None | Some(']' | '}' | ')'), Some((wanted, line))) => {
                    return Err(format!("expected {wanted}, to close what line {line} opens"));
                }
                (Some(stray @ (']' | '}' | ')')), None) => return Err(format!("this {stray} closes nothing")),
                (Some(';'), _) => {
                    self.take_while(|it| it != '\n');
                    continue;
                }
                (Some('#'), _) if self.rest.starts_with('_') => {
                    self.next();
                    discards += 1;
                    continue;
                }
                (Some('['), _) => Content::Vector(self.forms(Some((']', line)), depth + 1)?),
                (Some('('), _) => Content::Vector(self.forms(Some((')', line)), depth + 1)?),
                (Some('{'), _) => match self.forms(Some(('}', line)), depth + 1)? {
                    odd if odd.len() % 2 == 1 => return Err("a key of this map has no value".to_owned()),
                    entries => Content::Map(entries),
                },
                (Some('"'), _) => Content::Text(self.text()?),
                _ => {
                    self.take_while(|it| !is_space(it) && !"[]{}()\";".contains(it));
                    Content::Atom(&start[..start.len() - self.rest.len()])
                }
            };
            match discards {
                0 => forms.push(Form { line, content }),
                _ => discards -= 1,
            }
        }
    }

    /// Its escapes are those of JSON.
    fn text(&mut self) -> Result<String, String> {
        let (opened, mut is_escaped) = (self.line, false);
        let written = self.take_while(|it| {
            let goes_on = is_escaped || it != '"';
            is_escaped = !is_escaped && it == '\\';
            goes_on
        });
        self.next().ok_or_else(|| format!("the text that starts on line {opened} has no end"))?;
        let json = format!("\"{}\"", written.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"));
        serde_json::from_str(&json).map_err(|_| "this text has an escape that EDN does not".to_owned())
    }

    fn next(&mut self) -> Option<char> {
        let mut is_first = true;
        self.take_while(|_| std::mem::take(&mut is_first)).chars().next()
    }

    fn take_while(&mut self, mut goes_on: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|it| !goes_on(it)).unwrap_or(self.rest.len()));
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count() as u64);
        taken
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == ','
}

impl<'a> Form<'a> {
    pub fn atom(&self) -> Option<&'a str> {
        if let Content::Atom(atom) = self.content { Some(atom) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// None of what is no vector, as in the next.
    pub fn elements(&self) -> &[Self] {
        if let Content::Vector(elements) = &self.content { elements } else { &[] }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, &Self)> {
        let forms = if let Content::Map(forms) = &self.content { &forms[..] } else { &[] };
        forms.as_chunks::<2>().0.iter().map(|[key, value]| (key.atom().unwrap_or("a key that is no keyword"), value))
    }

    pub fn get(&self, keyword: &str) -> Option<&Self> {
        self.entries().find(|(key, _)| *key == keyword).map(|(_, value)| value)
    }
}
