//! What the values of one column are like, and the type that follows from it.

use strum::{EnumCount, VariantArray};

use crate::staging::Suggestion;
use crate::staging::sampling::{Examples, PatternVotes};
use crate::table::{Field, FieldType};
use crate::tabular::{Cell, Conventions, DecimalMark, Evidence, Format, Layout, Shape};
use crate::value::{DateOrder, Decimal, Moment};

#[derive(Default)]
pub(super) struct Tally {
    pub filled: u64,
    pub evidence: Evidence,
    shapes: [Examples; Shape::COUNT],
    /// Under a decimal point and under a decimal comma; once the file is settled, the first is what counts.
    numbers: [Numbers; 2],
    /// How many dates and times of day are on the calendar and the clock.
    possible: u64,
    has_clock: bool,
    has_offset: bool,
    patterns: PatternVotes,
}

#[derive(Clone, Default)]
struct Numbers {
    /// The most digits before the point and after it.
    digits: [usize; 2],
    has_exponent: bool,
    is_past_64_bits: bool,
    /// Those that only the other mark can read.
    misread: Examples,
}

impl Tally {
    pub fn new(layout: &Layout) -> Self {
        Self { evidence: layout.evidence(), ..Self::default() }
    }

    pub fn observe(&mut self, layout: &Layout, cell: &Cell<'_>) {
        let Some(text) = layout.text(cell, FieldType::INTEGER) else { return };
        let (shape, is_native) = (Shape::of(text), layout.is_native(cell));
        self.filled += 1;
        self.shapes[shape as usize].note(text);
        match shape {
            Shape::Number => {
                (!is_native).then(|| self.evidence.observe(FieldType::Decimal(None), text));
                self.numbers[0].observe(DecimalMark::Point, text);
                self.numbers[1].observe(if is_native { DecimalMark::Point } else { DecimalMark::Comma }, text);
            }
            Shape::Date => {
                self.evidence.observe(FieldType::Date, text);
                let moment = [DateOrder::DayFirst, DateOrder::MonthFirst]
                    .into_iter()
                    .find_map(|it| Moment::parse(text, Some(it)).ok());
                self.possible += u64::from(moment.is_some());
                self.has_clock |= moment.is_some_and(|it| it.time != it.time.midnight());
                self.has_offset |= moment.is_some_and(|it| it.is_offset) || text.ends_with('Z');
            }
            Shape::Clock => self.possible += u64::from(FieldType::Time(None).read(text).is_ok()),
            Shape::Text => self.patterns.observe(text, None),
            Shape::Boolean | Shape::Uuid | Shape::Code => {}
        }
    }

    /// Whether all values have one shape.
    pub fn is_typed(&self) -> bool {
        self.likely().is_some_and(|shape| self.shapes[shape as usize].count == self.filled)
    }

    /// The numbers that the file's decimal mark does not read are text from here on.
    pub fn settle(&mut self, conventions: Conventions) {
        // A column that is text has had no say in the file's conventions, so its own values speak for it.
        let own = || self.evidence.likely(&Format { decimal: conventions.decimal, ..Format::default() });
        let decimal = if self.is_typed() { conventions } else { own() }.decimal;
        self.numbers.swap(0, usize::from(decimal == Some(DecimalMark::Comma)));
        let misread = std::mem::take(&mut self.numbers[0].misread);
        self.shapes[Shape::Number as usize].count -= misread.count;
        self.shapes[Shape::Text as usize].add(&misread);
    }

    pub fn merge(&mut self, other: Self) {
        let (own, [theirs, _]) = (&mut self.numbers[0], other.numbers);
        own.digits = [0, 1].map(|side| own.digits[side].max(theirs.digits[side]));
        own.has_exponent |= theirs.has_exponent;
        own.is_past_64_bits |= theirs.is_past_64_bits;
        self.shapes.iter_mut().zip(&other.shapes).for_each(|(own, theirs)| own.add(theirs));
        self.filled += other.filled;
        self.possible += other.possible;
        self.has_clock |= other.has_clock;
        self.has_offset |= other.has_offset;
    }

    pub fn field(&self, name: &str, rows: u64) -> Field {
        let field_type =
            self.likely().filter(|_| self.is_typed()).map_or(FieldType::Text, |shape| self.field_type(shape));
        Field { mandatory: rows > 0 && self.filled == rows, ..Field::new(name, field_type) }
    }

    /// The shape of most values, unless that is text or they are mostly impossible.
    fn likely(&self) -> Option<Shape> {
        let count = |shape: Shape| self.shapes[shape as usize].count;
        let shape = Shape::VARIANTS.iter().copied().find(|&shape| count(shape) * 2 > self.filled)?;
        match shape {
            Shape::Date | Shape::Clock => (self.possible * 2 >= count(shape)).then_some(shape),
            Shape::Number => (count(Shape::Code) == 0).then_some(shape),
            Shape::Boolean | Shape::Uuid => Some(shape),
            Shape::Code | Shape::Text => None,
        }
    }

    fn field_type(&self, shape: Shape) -> FieldType {
        match shape {
            Shape::Number => self.numbers[0].field_type(),
            Shape::Date if self.has_offset => FieldType::Instant(None),
            Shape::Date if self.has_clock => FieldType::Timestamp(None),
            Shape::Date => FieldType::Date,
            Shape::Clock => FieldType::Time(None),
            Shape::Boolean => FieldType::Boolean,
            Shape::Uuid => FieldType::Uuid,
            Shape::Code | Shape::Text => FieldType::Text,
        }
    }

    /// What a column of text nearly is.
    pub fn near_miss(&self, entity: &str, field: &Field) -> Option<Suggestion> {
        let Some(shape) = self.likely() else {
            let is_mostly_text = self.shapes[Shape::Text as usize].count * 2 > self.filled;
            return Suggestion::to_read_dates(entity, &field.name, &self.patterns.winners(), false)
                .filter(|_| is_mostly_text);
        };
        let mut odd = Examples::default();
        self.shapes.iter().enumerate().filter(|&(index, _)| index != shape as usize).for_each(|(_, it)| odd.add(it));
        Suggestion::near_miss(entity, field, self.field_type(shape), &odd)
    }
}

impl Numbers {
    fn observe(&mut self, mark: DecimalMark, text: &str) {
        let Some((plain, number)) =
            mark.plain(text).and_then(|plain| Decimal::parse(plain.as_bytes()).ok().map(|it| (plain, it)))
        else {
            return self.misread.note(text);
        };
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        self.digits =
            [self.digits[0].max(whole.trim_start_matches(['-', '+']).len()), self.digits[1].max(fraction.len())];
        self.has_exponent |= plain.bytes().any(|byte| byte > b'9');
        self.is_past_64_bits |= whole.len() > 18 && number.to_i64().is_none();
    }

    /// With room for larger values than were seen.
    fn field_type(&self) -> FieldType {
        match self.digits.map(|count| u32::try_from(count).unwrap_or(u32::MAX / 2)) {
            _ if self.has_exponent => FieldType::Decimal(None),
            [..=7, 0] => FieldType::INTEGER,
            [_, 0] if !self.is_past_64_bits => FieldType::BIGINT,
            [whole, decimals] => FieldType::Decimal(
                [18, 38].into_iter().find(|&digits| whole + decimals + 2 <= digits).map(|digits| (digits, decimals)),
            ),
        }
    }
}
