//! Fields as the cells of a spreadsheet.

use strum::{IntoStaticStr, VariantArray};

use super::{FIELD_LIMIT, Field, FieldType, Fielded, boolean};
use crate::literal::Literal;
use crate::tabular::folded;
use crate::wording::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum FieldColumn {
    Name,
    Type,
    Length,
    Decimals,
    Mandatory,
    Key,
    Default,
    Description,
}

impl FieldColumn {
    pub fn label(self) -> &'static str {
        self.into()
    }

    /// The key in a file under which the column's problems are.
    pub fn key(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Type | Self::Length | Self::Decimals => "type",
            Self::Mandatory | Self::Key => "mandatory",
            Self::Default => "default",
            Self::Description => "description",
        }
    }

    pub fn applies_to(self, field_type: FieldType) -> bool {
        match self {
            Self::Length => field_type.with_length(Some(1)).length().is_some(),
            Self::Decimals => field_type.with_decimals(Some(1)).decimals().is_some(),
            _ => true,
        }
    }

    fn headed(heading: &str) -> Option<Self> {
        match folded(heading).as_str() {
            "field" | "column" | "fieldname" | "columnname" => Some(Self::Name),
            "datatype" => Some(Self::Type),
            "size" | "precision" => Some(Self::Length),
            "scale" => Some(Self::Decimals),
            "required" | "notnull" => Some(Self::Mandatory),
            "pk" | "primarykey" => Some(Self::Key),
            "comment" => Some(Self::Description),
            other => Self::VARIANTS.iter().copied().find(|column| column.label().eq_ignore_ascii_case(other)),
        }
    }
}

impl dyn Fielded + '_ {
    pub fn cell(&self, field: &Field, column: FieldColumn) -> String {
        let (_, key) = self.fields_and_key();
        let number = |number: Option<u32>| number.map_or_default(|number| number.to_string());
        match column {
            FieldColumn::Name => field.name.clone(),
            FieldColumn::Type => field.field_type.name().to_owned(),
            FieldColumn::Length => number(field.field_type.length()),
            FieldColumn::Decimals => number(field.field_type.decimals()),
            FieldColumn::Mandatory => if field.mandatory || key.contains(&field.name) { "yes" } else { "" }.to_owned(),
            FieldColumn::Key => number((1..).zip(key).find(|(_, name)| **name == field.name).map(|(place, _)| place)),
            FieldColumn::Default => field.default.as_ref().map_or_default(Literal::in_field),
            FieldColumn::Description => field.description.clone(),
        }
    }

    /// Types or pastes `cells` into `columns` from a row on, and adds fields as needed. A first row of headings says which column is
    /// which. Fails with a sentence, and then leaves the table half changed.
    pub fn enter(&mut self, index: usize, columns: &[FieldColumn], cells: &[Vec<String>]) -> Result<(), String> {
        let headings: Vec<_> =
            cells.first().into_iter().flatten().map(|heading| FieldColumn::headed(heading)).collect();
        let is_headed =
            cells.len() > 1 && [FieldColumn::Name, FieldColumn::Type].iter().all(|&it| headings.contains(&Some(it)));
        let columns = if is_headed { headings } else { columns.iter().copied().map(Some).collect() };
        let is_filled = |row: &&Vec<String>| cells.len() == 1 || row.iter().any(|cell| !cell.trim().is_empty());
        for (index, row) in (index..).zip(cells.iter().skip(is_headed.into()).filter(is_filled)) {
            if index >= FIELD_LIMIT {
                return Err(format!("A table has a limit of {FIELD_LIMIT} fields."));
            }
            let (fields, _) = self.fields_and_key_mut();
            fields.extend((index >= fields.len()).then(Field::default));
            let index = index.min(fields.len() - 1);
            // An empty cell beside others must not take away the length that its row's type came with.
            let mut row: Vec<_> =
                columns.iter().zip(row).filter(|(_, text)| row.len() == 1 || !text.is_empty()).collect();
            row.sort_by_key(|(column, _)| column.map(|column| column as u8));
            for (column, text) in row.into_iter().filter_map(|(column, text)| Some(((*column)?, text))) {
                self.set_cell(index, column, text).map_err(|why| format!("{}: {why}", self.field_mut(index).name))?;
            }
        }
        Ok(())
    }

    fn field_mut(&mut self, index: usize) -> &mut Field {
        &mut self.fields_and_key_mut().0[index]
    }

    fn set_cell(&mut self, index: usize, column: FieldColumn, text: &str) -> Result<(), String> {
        let (word, field_type) = (text.trim(), self.field_mut(index).field_type);
        let number = || {
            let number = (!word.is_empty()).then(|| word.parse()).transpose();
            number.map_err(|_| format!("Expected a whole number, found {}.", quoted(word)))
        };
        let switch = || match word.to_lowercase().as_str() {
            "" | "null" => Ok(false),
            "x" | "✓" | "pk" | "not null" => Ok(true),
            other => boolean(other)
                .or(other.parse::<u8>().ok().map(|_| true))
                .ok_or(format!("Expected yes or no, found {}.", quoted(word))),
        };
        match column {
            FieldColumn::Name => self.rename_field(index, word),
            FieldColumn::Type if word == field_type.name() => {}
            FieldColumn::Type if word.eq_ignore_ascii_case("varchar") => {
                self.field_mut(index).retype(FieldType::Varchar(field_type.length().unwrap_or(255)));
            }
            FieldColumn::Type => self.field_mut(index).retype(word.parse()?),
            FieldColumn::Length => self.field_mut(index).retype(field_type.with_length(number()?)),
            FieldColumn::Decimals => self.field_mut(index).retype(field_type.with_decimals(number()?)),
            FieldColumn::Mandatory => self.field_mut(index).mandatory = switch()?,
            FieldColumn::Key => self.set_in_primary_key(index, switch()?),
            FieldColumn::Default => self.field_mut(index).default = field_type.typed(text),
            FieldColumn::Description => text.clone_into(&mut self.field_mut(index).description),
        }
        Ok(())
    }
}

impl Field {
    pub fn retype(&mut self, field_type: FieldType) {
        if field_type != self.field_type {
            self.field_type = field_type;
            self.native_type.clear();
            self.default
                .iter_mut()
                .chain(&mut self.allowed_values)
                .for_each(|it| *it = field_type.literal(it.as_str()));
        }
    }

    /// A word for each thing about the field that has no column.
    pub fn roles(&self) -> Vec<&'static str> {
        let roles = [
            (self.is_virtual(), "virtual"),
            (self.counter.is_some(), "counter"),
            (self.uuid, "UUID"),
            (self.translation.is_some(), "translated"),
            (self.file_identifier, "file"),
            (self.stamp_on_update, "stamped"),
            (!self.allowed_values.is_empty(), "enumeration"),
        ];
        roles.into_iter().filter(|(has, _)| *has).map(|(_, role)| role).collect()
    }
}
