//! The rows of a delivery as a file: those that pass, or those that are rejected with their reasons.

use std::borrow::Cow;
use std::ops::ControlFlow;

use schemawright_core::files::Files;
use schemawright_core::project::unused_name;
use schemawright_core::sheet::Column;
use schemawright_core::staging::delivery::{Delivery, Fate, Reviewed};
use schemawright_core::table::FieldType;
use schemawright_core::tabular::Shape;

use schemawright_core::sheet::{Manner, RowFormat, RowWriter};

const CHUNK: usize = 1 << 20;

/// Gives `take` the rows of an entity that have this `fate`, piece by piece. Those that pass have their typed values; the
/// others are as they came. Fails with a sentence.
pub async fn write(
    delivery: &Delivery,
    (entity, fate): (usize, Fate),
    format: RowFormat,
    files: &impl Files,
    take: &mut dyn FnMut(&[u8]) -> Result<(), String>,
) -> Result<(), String> {
    let fields = delivery.columns(entity);
    let extra = |(name, of)| Column::new(&unused_name(name, |name| fields.iter().any(|it| it.name == name)), of);
    let extras = [("file", FieldType::Text), ("line", FieldType::BIGINT), ("reasons", FieldType::Text)].map(extra);
    let columns = [&fields[..], if fate == Fate::Passed { &[][..] } else { &extras }].concat();
    let mut writer = RowWriter::of_columns(&columns, 0, 1, format);
    let mut add = |row: &Reviewed<'_>| {
        match row.fate {
            other if other != fate => {}
            Fate::Passed => {
                let cell =
                    |field| row.value(field).map(|(value, is_typed)| (value, (!is_typed).then_some(Manner::Text)));
                writer.write_as(0, (0..fields.len()).map(cell));
            }
            Fate::Rejected | Fate::Filtered => writer.write_as(0, as_delivered(row, &fields)),
        }
        if writer.output.len() >= CHUNK {
            take(writer.output.drain(..).as_slice())?;
        }
        Ok(ControlFlow::Continue(()))
    };
    delivery.review(entity, files, &mut add).await?;
    take(&writer.output)
}

fn as_delivered<'a>(
    row: &'a Reviewed<'_>,
    fields: &'a [Column],
) -> impl Iterator<Item = Option<(Cow<'a, str>, Option<Manner>)>> {
    let cell = |(field, column): (usize, &Column)| {
        let text = row.as_delivered(field)?;
        let is_number = column.field_type.is_numeric() && Shape::of(text.trim()) == Shape::Number;
        Some((text, Some(if is_number { Manner::Numeral } else { Manner::Text })))
    };
    let extras = [row.source.into(), row.line.to_string().into(), row.reasons().into()];
    fields.iter().enumerate().map(cell).chain(extras.map(|text| Some((text, None))))
}
