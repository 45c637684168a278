//! Splits a script into statements: at semicolons, at `GO`, at a `DELIMITER` of the script's choice, and where the next
//! one plainly starts.

use schemawright_core::sql::{Dialect, Lexer, Token, TokenKind, Tokens};

pub(super) struct Script<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    dialect: Dialect,
    delimiter: &'t str,
    tokens: Vec<Token<'t>>,
}

pub(super) struct Statement<'s, 't> {
    pub start: usize,
    /// Of a statement with data, only those before the rows.
    pub tokens: &'s [Token<'t>],
    pub data: Option<Data<'t>>,
}

/// The rows of a statement, with their offset. They are not held as tokens, since they may be most of a large file.
pub(super) enum Data<'t> {
    Values(&'t str, usize),
    /// The lines that follow PostgreSQL's `COPY ... FROM stdin`.
    Lines(&'t str, usize),
}

impl<'t> Script<'t> {
    pub fn new(text: &'t str, dialect: Dialect) -> Self {
        Self { text, lexer: Lexer::new(text, dialect), dialect, delimiter: ";", tokens: Vec::new() }
    }

    pub fn next_statement(&mut self) -> Option<Statement<'_, 't>> {
        let first = loop {
            let token = self.lexer.next()?;
            if token.is("delimiter") {
                self.delimiter = self.lexer.rest_of_line().split_whitespace().next().unwrap_or(";");
            } else if token.text.starts_with("``") {
                // The fence of a code block that was copied along.
                self.lexer.at = token.start;
                self.lexer.rest_of_line();
            } else if !token.is(";") && !self.is_terminator(&token) {
                break token;
            }
        };
        self.tokens.clear();
        self.tokens.push(first);
        let mut data = None;
        if first.is_any(&["\\", ":"]) {
            self.lexer.rest_of_line();
        } else if first.is_any(&["insert", "replace"]) {
            data = Some(self.values());
        } else {
            self.rest_of_statement();
            let words = Tokens::new(&self.tokens, self.dialect);
            if words.starts_with("copy") && words.after("from stdin").is_some() {
                data = Some(self.copied_lines());
            }
        }
        Some(Statement { start: first.start, tokens: &self.tokens, data })
    }

    fn rest_of_statement(&mut self) {
        let (mut depth, mut blocks, mut is_routine) = (0, 0_u32, false);
        while let Some(mut token) = self.lexer.next() {
            if self.is_terminator(&token) {
                return;
            }
            // The body of a routine has semicolons of its own. Only in SQL Server does it always run to the GO.
            let is_in_body = is_routine && (blocks > 0 || self.delimiter != ";" || self.runs_to_go(&token));
            if !is_in_body && token.is(";") {
                return;
            }
            if !is_in_body && self.starts_another(&token, depth) {
                self.lexer.at = token.start;
                return;
            }
            match token.kind {
                TokenKind::Symbol => depth += i32::from(token.is("(")) - i32::from(token.is(")")),
                TokenKind::Word if is_routine => blocks = self.count_blocks(&token, blocks),
                TokenKind::Word if depth == 0 && self.tokens.len() < 12 => is_routine = self.opens_routine(&token),
                TokenKind::Text | TokenKind::EscapedText if !is_routine => self.break_runaway(&mut token),
                _ => {}
            }
            // A delimiter such as $$ sticks to the word before it.
            let stuck =
                token.text.find(self.delimiter).filter(|_| token.kind == TokenKind::Word && self.delimiter != ";");
            self.tokens.push(token);
            if let Some(offset) = stuck {
                self.lexer.at = token.start + offset + self.delimiter.len();
                return;
            }
        }
    }

    /// `GO` on a line of its own, or the script's own delimiter. Either is passed over.
    fn is_terminator(&mut self, token: &Token<'t>) -> bool {
        if self.delimiter != ";" && self.text[token.start..].starts_with(self.delimiter) {
            self.lexer.at = token.start + self.delimiter.len();
            return true;
        }
        let is_alone = || {
            let mut rest =
                self.text[token.end()..].bytes().skip_while(|byte| matches!(byte, b' ' | b'\t' | b';' | b'0'..=b'9'));
            self.starts_line(token) && rest.next().is_none_or(|byte| matches!(byte, b'\n' | b'\r' | b'-'))
        };
        token.is("go") && is_alone()
    }

    fn starts_line(&self, token: &Token<'t>) -> bool {
        self.text[..token.start]
            .trim_end_matches([' ', '\t'])
            .bytes()
            .next_back()
            .is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Semicolons are optional in SQL Server, and get forgotten elsewhere, as do closing parentheses.
    fn starts_another(&self, token: &Token<'t>, depth: i32) -> bool {
        if token.kind != TokenKind::Word || !token.is_any(&["create", "alter", "insert", "exec", "execute", "set"]) {
            return false;
        }
        let (first, next) = (&self.tokens[0], self.lexer.clone().next());
        let is_about_table = next.is_some_and(|next| next.is("table"));
        let is_batch = self.dialect == Dialect::Sqlserver && depth == 0;
        match token.text.to_ascii_lowercase().as_str() {
            _ if first.is_any(&["grant", "revoke", "deny"]) && !self.starts_line(token) => false,
            "create" | "alter" if is_about_table => depth == 0 || self.starts_line(token),
            "create" => depth == 0 && (is_batch || self.starts_line(token)),
            "insert" => (is_batch || next.is_some_and(|next| next.is("into"))) && depth == 0 && self.starts_line(token),
            "exec" | "execute" => is_batch,
            _ => is_batch && next.is_some_and(|next| next.is("identity_insert")),
        }
    }

    fn opens_routine(&self, token: &Token<'t>) -> bool {
        token.is_any(&["function", "procedure", "proc", "trigger", "event"])
            && self.tokens[0].is_any(&["create", "alter"])
            && !self.tokens.iter().any(|before| before.is_any(&["table", "index", "view", "type", "sequence"]))
    }

    fn runs_to_go(&self, token: &Token<'t>) -> bool {
        self.dialect == Dialect::Sqlserver && !(token.is("create") && self.text[..token.start].ends_with('\n'))
    }

    fn count_blocks(&self, token: &Token<'t>, open: u32) -> u32 {
        let follows_end = self.tokens.last().is_some_and(|last| last.is("end"));
        if follows_end {
            return open + u32::from(token.is_any(&["if", "loop", "while", "repeat"]))
                - u32::from(token.is("end") && open > 0);
        }
        if token.is("end") { open.saturating_sub(1) } else { open + u32::from(token.is_any(&["begin", "case"])) }
    }

    /// A quote that was left open pairs up with one in a later statement. Cut it at its line, so that those survive.
    fn break_runaway(&mut self, token: &mut Token<'t>) {
        let starts_table =
            |line: &str| line.trim_start().get(..12).is_some_and(|start| start.eq_ignore_ascii_case("create table"));
        let Some((first, others)) =
            token.text.split_once('\n').filter(|_| self.tokens[0].is("create") && token.text.starts_with('\''))
        else {
            return;
        };
        if self.tokens[1..].iter().take(2).any(|word| word.is("table")) && others.lines().any(starts_table) {
            *token = Token { kind: TokenKind::Broken, text: first, ..*token };
            self.lexer.at = token.end();
        }
    }

    fn values(&mut self) -> Data<'t> {
        let (mut depth, mut rows, mut end) = (0, None, self.lexer.at);
        while let Some(token) = self.lexer.next() {
            if token.is(";") || self.is_terminator(&token) {
                break;
            }
            if self.starts_another(&token, depth) {
                self.lexer.at = token.start;
                break;
            }
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            end = token.end();
            match rows {
                None if depth == 0 && (token.is("values") || (token.is("value") && self.dialect == Dialect::Mysql)) => {
                    rows = Some(end);
                }
                None => self.tokens.push(token),
                Some(_) => {}
            }
        }
        let start = rows.unwrap_or(end);
        Data::Values(&self.text[start..end], start)
    }

    fn copied_lines(&mut self) -> Data<'t> {
        self.lexer.rest_of_line();
        let (start, rest) = (self.lexer.at, &self.text[self.lexer.at..]);
        let length = rest.find("\n\\.").unwrap_or(rest.len());
        self.lexer.at += rest.len().min(length + 3);
        Data::Lines(&rest[..length], start)
    }
}
