//! Patterns as JSON Schema means them, matched in linear time.

use regex::Regex;

const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t-\r \u{A0}\u{1680}\u{2000}-\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}\u{FEFF}";

#[derive(Debug)]
pub struct Pattern {
    source: String,
    regex: Regex,
}

impl Pattern {
    /// On failure, a sentence on what is wrong.
    pub fn new(source: &str) -> Result<Self, String> {
        let regex = translate(source).and_then(|translated| {
            // The last line of a syntax error is its reason; those before it draw the translated pattern.
            Regex::new(&translated)
                .map_err(|error| error.to_string().lines().last().unwrap_or_default().replace("error: ", ""))
        });
        let regex = regex.map_err(|why| format!("This pattern cannot be used: {}.", why.trim_end_matches('.')))?;
        Ok(Self { source: source.to_owned(), regex })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// What it is made of.
    pub(in crate::payload) fn parts(&self) -> Option<regex_syntax::hir::Hir> {
        regex_syntax::parse(self.regex.as_str()).ok()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

/// Rewrites what ECMAScript and the `regex` crate both accept but read differently, and refuses what only the latter has.
fn translate(source: &str) -> Result<String, String> {
    let mut out = String::new();
    let mut in_class = false;
    let mut characters = source.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let rewritten = match (character, in_class) {
            ('\\', _) => match characters.next().ok_or("it ends with a lone backslash")? {
                'd' => "[0-9]".to_owned(),
                'D' => "[^0-9]".to_owned(),
                'w' => format!("[{WORD}]"),
                'W' => format!("[^{WORD}]"),
                's' => format!("[{SPACE}]"),
                'S' => format!("[^{SPACE}]"),
                'b' if in_class => r"\x08".to_owned(),
                boundary @ ('b' | 'B') => format!(r"(?-u:\{boundary})"),
                angle @ ('<' | '>') => angle.to_string(),
                other @ ('p' | 'P' | 'A' | 'z' | 'a' | 'U') => return Err(format!("\\{other} is not supported")),
                other => format!("\\{other}"),
            },
            ('.', false) => r"[^\n\r\u{2028}\u{2029}]".to_owned(),
            ('(', false) if rest.starts_with('?') && !rest[1..].starts_with([':', '<', '=', '!']) => {
                return Err("flags such as (?i) are not supported; write [Aa] for either case".to_owned());
            }
            ('[', false) if rest.starts_with(']') || rest.starts_with("^]") => return Err("[ ] is empty".to_owned()),
            // Two dashes are a difference of sets there. Here one of them is an end of a range.
            ('-', true) if out.ends_with('-') && !out.ends_with(r"\-") => r"\-".to_owned(),
            ('-', true) if rest.starts_with('-') && (out.ends_with('[') || out.ends_with("[^")) => r"\-".to_owned(),
            ('[' | '&' | '~', true) => format!("\\{character}"),
            _ => {
                in_class = character == '[' || (in_class && character != ']');
                character.to_string()
            }
        };
        out.push_str(&rewritten);
    }
    Ok(out)
}
