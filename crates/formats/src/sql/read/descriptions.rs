//! The statements that describe a table or a column.

use schemawright_core::sql::Tokens;

use super::alter::field;
use super::{Read, Reader, qualified};

const OTHERS: &str = "Comments on other objects";

impl Reader {
    /// What follows `COMMENT ON`.
    pub(super) fn comment(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        let is_column = tokens.starts_with("column");
        if !tokens.eat_any(&["table", "column"]) {
            self.skip(OTHERS);
            return Ok(());
        }
        let mut path = tokens.path().ok_or_else(|| tokens.expected("a name"))?;
        let column = path.pop_if(|_| is_column);
        self.describe(path, column, tokens.after("is").and_then(|mut rest| rest.text()).unwrap_or_default())
    }

    /// SQL Server's `sp_addextendedproperty`, whose arguments come in a set order whether or not they are named.
    pub(super) fn extended_property(&mut self, tokens: Tokens<'_, '_>) -> Read {
        let arguments = tokens.after("sp_addextendedproperty").into_iter().flat_map(Tokens::list);
        let arguments: Vec<String> =
            arguments.filter_map(|argument| Some(argument.rest.last()?.value().into_owned())).collect();
        let is =
            |index: usize, word: &str| arguments.get(index).is_some_and(|argument| argument.eq_ignore_ascii_case(word));
        match arguments.as_slice() {
            [_, text, _, schema, _, table, column @ ..]
                if is(0, "MS_Description")
                    && is(4, "table")
                    && (column.is_empty() || is(6, "column") || is(6, "null")) =>
            {
                self.describe(
                    vec![schema.clone(), table.clone()],
                    column.get(1).filter(|_| is(6, "column")).cloned(),
                    text.clone(),
                )
            }
            _ => {
                self.skip(OTHERS);
                Ok(())
            }
        }
    }

    fn describe(&mut self, table: Vec<String>, column: Option<String>, text: String) -> Read {
        self.with_table(&qualified(table), |_, table| {
            match column {
                Some(column) => field(table, &column)?.description = text,
                None => table.description = text,
            }
            Ok(())
        })
    }
}
