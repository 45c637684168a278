//! The types that a script makes for itself: enumerations, and other names for a type with rules of their own.

use schemawright_core::literal::Literal;
use schemawright_core::sql::{Declared, Tokens, replace_names};
use schemawright_core::table::{Check, Field, FieldType, Table};

use super::{Read, Reader, key, name};

/// Until the script ends, a field of an enumeration has this and the enumeration's number for its native type.
const ENUMERATION: &str = "enumeration ";

impl Reader {
    pub(super) fn create_type(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        let name = name(&mut tokens)?;
        let mut holder = Table { dialect: self.dialect, ..Table::default() };
        tokens.eat_any(&["as", "from"]);
        let field = match Declared::read(&mut { tokens }) {
            Some(declared) if declared.name == "enum" => {
                self.enumerations.push(declared.values);
                Field { native_type: format!("{ENUMERATION}{}", self.enumerations.len() - 1), ..Field::default() }
            }
            Some(declared) if !matches!(&*declared.name, "table" | "range") => {
                self.definition(&mut holder, "VALUE".to_owned(), tokens)?
            }
            _ => {
                self.skip("Composite and range types");
                return Ok(());
            }
        };
        self.types.insert(key(&name), (field, holder.checks.into_iter().map(|check| check.expression).collect()));
        Ok(())
    }

    pub(super) fn alter_type(&mut self, mut tokens: Tokens<'_, '_>) -> Read {
        let own = key(&name(&mut tokens)?);
        let values = self.types.get(&own).and_then(|(field, _)| self.enumerations.get_mut(enumeration(field)?));
        let texts: Vec<String> =
            tokens.rest.iter().filter(|token| token.is_text()).map(|token| token.value().into_owned()).collect();
        match (values, texts.as_slice()) {
            (Some(values), [new, ..]) if tokens.starts_with("add value") => {
                values.extend((!values.contains(new)).then(|| new.clone()));
            }
            (Some(values), [old, new]) if tokens.starts_with("rename value") => {
                values.iter_mut().filter(|value| *value == old).for_each(|value| value.clone_from(new));
            }
            _ if tokens.eat("rename to") => {
                let (new, renamed) = (key(&(own.0.clone(), name(&mut tokens)?.1)), self.types.remove(&own));
                self.types.extend(renamed.map(|renamed| (new, renamed)));
            }
            _ if tokens.starts_with("owner to") => self.skip("Settings, permissions and other commands"),
            _ => self.skip(format!("A change to the type {}", own.1)),
        }
        Ok(())
    }

    /// Gives `field` the type that `written` names, if the script has made it.
    pub(super) fn own_type(&mut self, table: &mut Table, field: &mut Field, mut written: Tokens<'_, '_>) -> Option<()> {
        let (schema, name) = name(&mut written).ok().filter(|_| written.is_empty())?;
        let (base, checks) =
            [schema, table.schema.clone()].into_iter().find_map(|it| self.types.get(&key(&(it, name.clone()))))?;
        (field.field_type, field.mandatory) = (base.field_type, field.mandatory || base.mandatory);
        (field.native_type, field.allowed_values) = (base.native_type.clone(), base.allowed_values.clone());
        if !field.has_default() {
            (field.default, field.default_expression) = (base.default.clone(), base.default_expression.clone());
        }
        let quoted = format!("\"{}\"", field.name.replace('"', "\"\""));
        let about_field = |check: &String| {
            replace_names(check, self.dialect, |it| it.eq_ignore_ascii_case("value").then(|| quoted.clone()))
        };
        table.checks.extend(checks.iter().map(|check| Check { name: String::new(), expression: about_field(check) }));
        self.approximate(format!("The type {name} is written out in each field that has it"));
        Some(())
    }

    pub(super) fn settle_enumerations(&self, table: &mut Table) {
        for field in &mut table.fields {
            if let Some(values) = enumeration(field).and_then(|number| self.enumerations.get(number)) {
                (field.field_type, field.native_type) = (FieldType::holding(values), String::new());
                field.allowed_values = values.iter().cloned().map(Literal::Text).collect();
            }
        }
    }
}

fn enumeration(field: &Field) -> Option<usize> {
    field.native_type.strip_prefix(ENUMERATION)?.parse().ok()
}
