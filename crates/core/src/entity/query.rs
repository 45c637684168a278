//! The tables that a query reads. This goes by its tokens alone, so that it works in any dialect.

use std::ops::Range;

use crate::sql::{Dialect, Lexer, Token};

const AFTER_FROM: [&str; 11] =
    ["WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "UNION", "EXCEPT", "INTERSECT", "VALUES", "FETCH"];
const AFTER_TABLE: [&str; 9] = ["JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "ON", "USING"];

#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    pub schema: String,
    pub table: String,
    pub span: Range<usize>,
    pub has_alias: bool,
    /// How many parentheses it is in.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    With,
    Select,
    From,
    Other,
}

pub fn references(query: &str) -> Vec<Reference> {
    let mut tokens = Lexer::new(query, Dialect::Sqlite).peekable();
    let (mut found, mut own_names, mut outer) = (Vec::new(), Vec::new(), Vec::new());
    let (mut clause, mut is_at_name, mut is_after_distinct) = (Clause::Other, false, false);
    while let Some(token) = tokens.next() {
        let was_at_name = std::mem::take(&mut is_at_name);
        match () {
            () if token.is("(") => {
                outer.push((clause, own_names.len()));
                is_at_name = was_at_name && clause == Clause::From;
                clause = if is_at_name { clause } else { Clause::Other };
            }
            () if token.is(")") => {
                let (around, names) = outer.pop().unwrap_or((Clause::Other, 0));
                clause = around;
                own_names.truncate(names);
            }
            () if token.is("SELECT") => clause = Clause::Select,
            () if token.is_any(&AFTER_FROM) => clause = Clause::Other,
            () if token.is_any(&["WITH", "RECURSIVE"]) && (was_at_name || clause == Clause::Other) => {
                (clause, is_at_name) = (Clause::With, true);
            }
            () if token.is("JOIN") || (token.is("FROM") && clause == Clause::Select && !is_after_distinct) => {
                (clause, is_at_name) = (Clause::From, true);
            }
            () if token.is(",") => is_at_name = matches!(clause, Clause::With | Clause::From),
            () if !was_at_name || !token.is_name() => {}
            () if clause == Clause::With => own_names.push(token.value().to_lowercase()),
            () => {
                let (mut schema, mut last) = (String::new(), token);
                while let Some(next) = tokens.next_if(|it| it.is(".")).and_then(|_| tokens.next_if(Token::is_name)) {
                    schema = std::mem::replace(&mut last, next).value().into_owned();
                }
                let (table, next) = (last.value().into_owned(), tokens.peek());
                let has_alias =
                    next.is_some_and(|it| it.is_name() && !it.is_any(&AFTER_FROM) && !it.is_any(&AFTER_TABLE));
                let is_own = schema.is_empty() && own_names.contains(&table.to_lowercase());
                if !is_own && next.is_none_or(|it| !it.is("(")) {
                    found.push(Reference {
                        schema,
                        table,
                        span: token.start..last.end(),
                        has_alias,
                        depth: outer.len(),
                    });
                }
            }
        }
        is_after_distinct = token.is("DISTINCT");
    }
    found
}

/// Whether it is one statement, which starts as a query does.
pub(super) fn is_select(query: &str) -> bool {
    let mut tokens = Lexer::new(query, Dialect::Sqlite).skip_while(|token| token.is("("));
    tokens.next().is_some_and(|first| first.is_any(&["SELECT", "WITH"]))
        && tokens.skip_while(|it| !it.is(";")).all(|it| it.is(";"))
}
