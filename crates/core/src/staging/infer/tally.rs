//! What the values of one column are like, and the type that follows from it.

use strum::{EnumCount, VariantArray};

use crate::sql::Dialect;
use crate::staging::repair::{PatternVotes, text_literal};
use crate::staging::{Repair, Suggestion};
use crate::table::{Field, FieldType, name_in_expression};
use crate::tabular::{Cell, Conventions, DecimalMark, Evidence, Format, Layout, Shape};
use crate::value::{DateOrder, Decimal, Moment, Time};
use crate::wording::{counted, excerpt};

/// How many different values of each shape are remembered.
const EXAMPLES: usize = 4;

#[derive(Default)]
pub(super) struct Tally {
    pub filled: u64,
    pub evidence: Evidence,
    /// For each shape, how many values have it and the first of them.
    shapes: [(u64, Vec<String>); Shape::COUNT],
    /// Under a decimal point and under a decimal comma; once the file is settled, the first is what counts.
    numbers: [Numbers; 2],
    /// How many dates and times of day are on the calendar and the clock.
    possible: u64,
    has_clock: bool,
    has_offset: bool,
    patterns: PatternVotes,
    conventions: Conventions,
}

#[derive(Clone, Default)]
struct Numbers {
    /// The most digits before the point and after it.
    digits: [usize; 2],
    has_exponent: bool,
    is_past_64_bits: bool,
    /// Those that only the other mark can read.
    misread: (u64, Vec<String>),
}

impl Tally {
    pub fn new(layout: &Layout) -> Self {
        Self { evidence: layout.evidence(), ..Self::default() }
    }

    pub fn observe(&mut self, layout: &Layout, cell: &Cell<'_>) {
        let Some(text) = layout.text(cell, FieldType::INTEGER) else { return };
        let (shape, is_native) = (Shape::of(text), layout.is_native(cell));
        self.filled += 1;
        note(&mut self.shapes[shape as usize], text);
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
        self.likely().is_some_and(|shape| self.shapes[shape as usize].0 == self.filled)
    }

    /// The numbers that the file's decimal mark does not read are text from here on.
    pub fn settle(&mut self, conventions: Conventions) {
        // A column that is text has had no say in the file's conventions, so its own values speak for it.
        self.conventions = if self.is_typed() {
            conventions
        } else {
            self.evidence.likely(&Format { decimal: conventions.decimal, ..Format::default() })
        };
        self.numbers.swap(0, usize::from(self.conventions.decimal == Some(DecimalMark::Comma)));
        let misread = std::mem::take(&mut self.numbers[0].misread);
        self.shapes[Shape::Number as usize].0 -= misread.0;
        add(&mut self.shapes[Shape::Text as usize], misread);
    }

    pub fn merge(&mut self, other: Self) {
        let (own, [theirs, _]) = (&mut self.numbers[0], other.numbers);
        own.digits = [0, 1].map(|side| own.digits[side].max(theirs.digits[side]));
        own.has_exponent |= theirs.has_exponent;
        own.is_past_64_bits |= theirs.is_past_64_bits;
        self.shapes.iter_mut().zip(other.shapes).for_each(|(own, theirs)| add(own, theirs));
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
        let count = |shape: Shape| self.shapes[shape as usize].0;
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
    pub fn near_miss(&self, entity: &str, field: &str) -> Option<Suggestion> {
        let Some(shape) = self.likely() else {
            let is_mostly_text = self.shapes[Shape::Text as usize].0 * 2 > self.filled;
            return Suggestion::to_read_dates(entity, field, &self.patterns.winners()).filter(|_| is_mostly_text);
        };
        let (to, odd) = (self.field_type(shape), self.filled - self.shapes[shape as usize].0);
        let others = self.shapes.iter().enumerate().filter(|&(index, _)| index != shape as usize);
        let examples: Vec<&String> = others.flat_map(|(_, (_, examples))| examples).collect();
        let sentence = format!(
            "{field} is {}, but for {} such as {}",
            to.name(),
            counted(odd, "value"),
            excerpt(examples.first()?)
        );
        let emptied = (examples.len() < EXAMPLES).then(|| {
            let trimmed = format!("trim({})", name_in_expression(field, Dialect::Standard));
            let text =
                examples.iter().fold(trimmed, |inner, example| format!("nullif({inner}, {})", text_literal(example)));
            let formula = match (shape, self.conventions.decimal) {
                (Shape::Number, Some(DecimalMark::Comma)) => format!("replace(replace({text}, '.', ''), ',', '.')"),
                (Shape::Date, _)
                    if !self.shapes[shape as usize].1.iter().all(|it| Time::parse_iso(it.as_bytes()).is_some()) =>
                {
                    return None;
                }
                _ => text,
            };
            Some(Repair::Convert { source: field.to_owned(), to, formula })
        });
        let repairs = emptied.flatten().into_iter().chain([Repair::Retype { field: field.to_owned(), to }]).collect();
        Some(Suggestion { entity: entity.to_owned(), sentence, repairs })
    }
}

impl Numbers {
    fn observe(&mut self, mark: DecimalMark, text: &str) {
        let Some((plain, number)) =
            mark.plain(text).and_then(|plain| Decimal::parse(plain.as_bytes()).ok().map(|it| (plain, it)))
        else {
            return note(&mut self.misread, text);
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

fn note((count, examples): &mut (u64, Vec<String>), text: &str) {
    *count += 1;
    if examples.len() < EXAMPLES && !examples.iter().any(|example| example == text) {
        examples.push(text.to_owned());
    }
}

fn add(own: &mut (u64, Vec<String>), (count, examples): (u64, Vec<String>)) {
    let total = own.0 + count;
    examples.iter().for_each(|example| note(own, example));
    own.0 = total;
}
