//! The reader for formats that are not SQL, but have its types and expressions.

use schemawright_core::sql::{Dialect, Lexer, Token, Tokens};
use schemawright_core::table::{Field, Table};

use super::Reader;

impl Reader {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }

    pub(crate) fn read_type(&mut self, table: &mut Table, field: &mut Field, written: &str) {
        let tokens: Vec<Token<'_>> = Lexer::new(written, self.dialect).collect();
        let mut tokens = Tokens::new(&tokens, self.dialect);
        if self.field_type(table, field, &mut tokens).is_err() || !tokens.is_empty() {
            self.approximate(format!("{written} is read as {}", field.field_type));
        }
    }

    pub(crate) fn read_default(&mut self, field: &mut Field, expression: &str) {
        let tokens: Vec<Token<'_>> = Lexer::new(expression, self.dialect).collect();
        self.set_default(field, Tokens::new(&tokens, self.dialect));
    }

    /// `at` is the offset of its definition.
    pub(crate) fn add_table(&mut self, table: Table, at: usize) {
        self.tables.push(Some((table, at)));
    }
}
