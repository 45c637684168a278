//! The definition of a column.

use schemawright_core::literal::Literal;
use schemawright_core::sql::{Declared, Dialect, Expression, Fidelity, Function, Token, TokenKind, Tokens};
use schemawright_core::table::{Check, Counter, CounterSource, Family, Field, FieldType, Key, Table};

use super::constraint::{bare, reference};
use super::create::steps;
use super::{Read, Reader, name, qualified};

/// The words that start a clause of a column, and so end a default.
const CLAUSES: [&str; 21] = [
    "not",
    "null",
    "default",
    "primary",
    "unique",
    "references",
    "check",
    "constraint",
    "collate",
    "comment",
    "generated",
    "as",
    "auto_increment",
    "autoincrement",
    "identity",
    "on",
    "options",
    "for",
    "invisible",
    "with values",
    "foreign",
];

impl Reader {
    /// The keys, checks and relations that the column declares are added to `table`.
    pub(super) fn column(&mut self, table: &mut Table, mut tokens: Tokens<'_, '_>) -> Read<Field> {
        let name = tokens.name().ok_or_else(|| tokens.expected("a column's name"))?;
        self.definition(table, name, tokens)
    }

    pub(super) fn definition(&mut self, table: &mut Table, name: String, mut tokens: Tokens<'_, '_>) -> Read<Field> {
        let mut field = Field { name, ..Field::default() };
        let is_typed = !tokens.is_empty() && !tokens.starts_with_any(&CLAUSES);
        if is_typed {
            self.field_type(table, &mut field, &mut tokens)?;
        }
        let (mut constraint, mut strays) = (String::new(), Vec::new());
        while let Some(word) = tokens.peek() {
            if tokens.eat("constraint") {
                constraint = tokens.name().unwrap_or_default();
            } else if self.rule(table, &mut field, &mut tokens, &constraint)? || self.value(&mut field, &mut tokens) {
                constraint.clear();
            } else if !self.detail(&mut field, &mut tokens) {
                strays.push(word.text);
                tokens.skip();
            }
        }
        if !strays.is_empty() {
            self.skip(format!("{} on {}.{}", strays.join(" "), table.name, field.name));
        }
        if !is_typed {
            field.field_type = self.type_of_untyped(table, &field);
        }
        Ok(field)
    }

    pub(super) fn field_type(&mut self, table: &mut Table, field: &mut Field, tokens: &mut Tokens<'_, '_>) -> Read {
        let start = *tokens;
        let declared = Declared::read(tokens).ok_or_else(|| tokens.expected("a type"))?;
        let spelling = || tokens.since(start).spelling();
        if self.own_type(table, field, tokens.since(start)).is_some() {
            return Ok(());
        }
        field.native_type = match declared.fidelity {
            Fidelity::Respelt | Fidelity::Approximate if self.dialect != Dialect::Standard => spelling(),
            _ => String::new(),
        };
        if declared.fidelity >= Fidelity::Approximate {
            self.approximate(format!(
                "{} is read as {}",
                schemawright_core::wording::excerpt(&spelling()),
                declared.field_type
            ));
        }
        if self.dialect == Dialect::Sqlite && declared.name == "integer" {
            self.row_ids.insert((table.name.clone(), field.name.clone()));
        }
        if declared.is_serial() {
            (field.counter, field.mandatory) = (Some(Counter::default()), true);
        }
        field.field_type = declared.field_type;
        field.allowed_values = declared.values.into_iter().map(Literal::Text).collect();
        Ok(())
    }

    /// SQLite's columns need no type, and SQL Server's computed ones have none.
    fn type_of_untyped(&mut self, table: &Table, field: &Field) -> FieldType {
        let formula = Expression::parse(&field.formula, self.dialect).ok();
        let sources: Vec<FieldType> = formula
            .iter()
            .flat_map(Expression::fields)
            .filter_map(|it| Some(table.field_like(it)?.field_type))
            .collect();
        let field_type = match &formula {
            Some(Expression::Cast(_, field_type)) => return *field_type,
            Some(formula) if formula.is_condition() => FieldType::Boolean,
            Some(Expression::Call(Function::Length, _)) => FieldType::INTEGER,
            Some(formula) if formula.parts().any(|part| matches!(part, Expression::Text(_))) => FieldType::Text,
            Some(_)
                if !sources.is_empty()
                    && sources.iter().all(|it| it.family() == Family::Integer)
                    && !field.formula.contains('.') =>
            {
                FieldType::BIGINT
            }
            Some(_) if !sources.is_empty() && sources.iter().all(|it| it.is_numeric()) => FieldType::Decimal(None),
            _ => FieldType::Text,
        };
        self.approximate(format!("A column with no type is read as {field_type}"));
        field_type
    }

    /// Reads a clause that restricts the column, if one comes next.
    fn rule(&mut self, table: &mut Table, field: &mut Field, tokens: &mut Tokens<'_, '_>, name: &str) -> Read<bool> {
        let own = || vec![field.name.clone()];
        if tokens.eat("not null") {
            field.mandatory = true;
        } else if tokens.eat_any(&["primary key", "key"]) {
            table.primary_key = own();
            self.primary_keys.insert(super::key(&(table.name.clone(), name.to_owned())));
        } else if tokens.eat_any(&["unique key", "unique"]) {
            table.unique_keys.push(Key { name: name.to_owned(), fields: own() });
        } else if tokens.eat_any(&["references", "foreign key references"]) {
            let relation = reference(table, name.to_owned(), own(), tokens)?;
            table.relations.push(relation);
        } else if tokens.eat("check") {
            let condition = tokens.group().ok_or_else(|| tokens.expected("("))?;
            table.checks.push(Check { name: name.to_owned(), expression: bare(condition).spelling() });
        } else if tokens.eat_any(&["deferrable", "initially deferred"]) {
            self.skip("Deferred checking of constraints");
        } else {
            return Ok(tokens.eat("null"));
        }
        Ok(true)
    }

    /// Reads a clause that gives the column its value, if one comes next.
    pub(super) fn value(&mut self, field: &mut Field, tokens: &mut Tokens<'_, '_>) -> bool {
        if tokens.eat("default") {
            let start = *tokens;
            tokens.skip();
            tokens.until(|rest| rest.starts_with_any(&CLAUSES));
            self.set_default(field, tokens.since(start));
        } else if tokens.eat_any(&["auto_increment", "autoincrement", "identity"]) {
            let mut numbers =
                tokens.group().into_iter().flat_map(Tokens::list).map(|mut it| it.integer().filter(|&it| it != 1));
            let (start, increment) = (numbers.next().flatten(), numbers.next().flatten());
            (field.counter, field.mandatory) = (Some(Counter { start, increment, ..Counter::default() }), true);
        } else if tokens.eat_any(&["generated always as identity", "generated by default as identity"]) {
            (field.counter, field.mandatory) = (Some(tokens.group().map_or_default(steps)), true);
        } else if tokens.eat_any(&["generated always as", "as"]) {
            let is_end = |rest: &Tokens<'_, '_>| {
                rest.starts_with_any(&["persisted", "stored", "virtual"]) || rest.starts_with_any(&CLAUSES[..12])
            };
            field.formula = bare(tokens.until(is_end)).spelling();
            if tokens.eat_any(&["stored", "persisted"]) {
                self.approximate("A stored generated column is read as a virtual field");
            }
        } else if tokens.eat("on update") {
            tokens.take();
            tokens.group();
            field.stamp_on_update = true;
        } else {
            return false;
        }
        true
    }

    /// Reads a description, or passes over what only concerns the engine.
    fn detail(&mut self, field: &mut Field, tokens: &mut Tokens<'_, '_>) -> bool {
        const OF_NO_WEIGHT: [&str; 12] = [
            "virtual",
            "asc",
            "desc",
            "clustered",
            "nonclustered",
            "not deferrable",
            "initially immediate",
            "not for replication",
            "rowguidcol",
            "sparse",
            "with values",
            "not enforced",
        ];
        if tokens.eat("comment") {
            field.description = tokens.text().unwrap_or_default();
        } else if tokens.eat("options") {
            field.description = tokens.group().and_then(|it| it.after("description =")?.text()).unwrap_or_default();
        } else if tokens.eat_any(&["collate", "character set", "charset"]) {
            tokens.path();
            self.skip("Storage options, character sets and collations");
        } else {
            return tokens.eat_any(&OF_NO_WEIGHT);
        }
        true
    }

    pub(super) fn set_default(&mut self, field: &mut Field, tokens: Tokens<'_, '_>) {
        let mut tokens = bare(tokens);
        (field.default, field.default_expression) = (None, String::new());
        if let Some(sequence) = sequence(tokens) {
            field.counter = Some(Counter { from: CounterSource::Sequence, name: sequence, ..Counter::default() });
            return;
        }
        // pg_dump puts a schema before the functions of an extension.
        if matches!(tokens.rest, [schema, point, ..] if point.is(".") && ["public", "extensions", "pg_catalog"].contains(&&*schema.value()))
        {
            tokens.rest = &tokens.rest[2..];
        }
        if tokens.starts_with("newsequentialid") {
            field.uuid = true;
            return self.approximate("newsequentialid() is read as a random UUID");
        }
        let (is_time, is_binary) =
            (field.field_type.family() == Family::Time, field.field_type.family() == Family::Binary);
        let constant = match (tokens.rest, Expression::read(tokens)) {
            ([Token { kind: TokenKind::Bytes, .. }], _) => {
                field.field_type.of_bytes(&tokens.rest[0].value()).unwrap_or_else(|| tokens.spelling())
            }
            (_, Ok(Expression::Text(text))) if is_binary => hexadecimal_of(&text),
            // SQLite takes double quotes for text too.
            ([_], Ok(Expression::Field(text))) if tokens.rest[0].text.starts_with('"') => text,
            (_, Ok(Expression::Null)) => return,
            (_, Ok(Expression::Call(Function::Uuid, _))) => return field.uuid = true,
            (_, Ok(Expression::Call(now @ (Function::Now | Function::UtcNow), _))) if is_time => {
                return field.default_expression = format!("{}()", <&str>::from(now));
            }
            (_, Ok(expression)) if expression.constant().is_some() => {
                expression.constant().unwrap_or_default().to_owned()
            }
            _ => return field.default_expression = tokens.spelling(),
        };
        field.default = Some(field.field_type.literal(&constant));
    }
}

/// A string that stands for bytes: PostgreSQL's `\x1f`, or else the bytes of its characters.
pub(super) fn hexadecimal_of(text: &str) -> String {
    text.strip_prefix("\\x").map_or_else(|| hex::encode(text), str::to_owned)
}

/// The sequence that a default draws from.
fn sequence(mut tokens: Tokens<'_, '_>) -> Option<String> {
    if tokens.eat_any(&["next value for", "get_next_sequence_value ( sequence"]) {
        return name(&mut tokens).ok().map(|(_, name)| name);
    }
    let written = tokens
        .name()
        .filter(|name| name.eq_ignore_ascii_case("nextval"))
        .and(tokens.rest.iter().find(|token| token.is_text()))?
        .value();
    let parts: Vec<Token<'_>> = schemawright_core::sql::Lexer::new(&written, tokens.dialect).collect();
    Tokens::new(&parts, tokens.dialect).path().map(|path| qualified(path).1)
}
