//! The settings that only some types of item have. The check, the form, completion and a change of type all ask here.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Family, Item, ItemType};

/// Each is named as its key in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
pub enum Setting {
    Name,
    Unit,
    SignedBits,
    PayloadTimestamp,
    AllowUnknownKeys,
    AllowMoreElements,
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    MinLength,
    MaxLength,
    Pattern,
    AllowedValues,
    Transforms,
    UnitOfMeasure,
    UtcOnly,
    AllowOtherTypes,
    Items,
    Item,
}

impl Setting {
    pub fn key(self) -> &'static str {
        self.into()
    }
}

impl ItemType {
    pub fn takes(self, setting: Setting) -> bool {
        let family = self.family();
        match setting {
            Setting::Name => self.is_stored(),
            Setting::Unit => matches!(self, Self::TimestampInteger | Self::TimestampText),
            Setting::SignedBits => self == Self::IntegerHex,
            Setting::PayloadTimestamp => family == Family::Time,
            Setting::AllowUnknownKeys => self == Self::Object,
            Setting::Minimum | Setting::Maximum => matches!(family, Family::Number | Family::Time),
            Setting::UtcOnly => self == Self::TimestampRfc3339,
            Setting::AllowMoreElements => self == Self::Tuple,
            Setting::AllowOtherTypes => self != Self::Ignore,
            Setting::MinLength | Setting::MaxLength => self == Self::Text || self.repeats(),
            Setting::Pattern => matches!(self, Self::Text | Self::Map),
            Setting::AllowedValues => self == Self::Boolean || matches!(family, Family::Number | Family::Text),
            Setting::ExclusiveMinimum
            | Setting::ExclusiveMaximum
            | Setting::MultipleOf
            | Setting::Transforms
            | Setting::UnitOfMeasure => family == Family::Number,
            Setting::Items => matches!(self, Self::Object | Self::Tuple | Self::Choice),
            Setting::Item => self.repeats(),
        }
    }
}

impl Item {
    pub fn has(&self, setting: Setting) -> bool {
        match setting {
            Setting::Name => !self.name.is_empty(),
            Setting::Unit => self.unit.is_some(),
            Setting::SignedBits => self.signed_bits.is_some(),
            Setting::PayloadTimestamp => self.payload_timestamp,
            Setting::AllowUnknownKeys => self.allow_unknown_keys,
            Setting::Minimum => self.minimum.is_some(),
            Setting::Maximum => self.maximum.is_some(),
            Setting::MinLength => self.min_length.is_some(),
            Setting::MaxLength => self.max_length.is_some(),
            Setting::Pattern => !self.pattern.is_empty(),
            Setting::AllowedValues => !self.allowed_values.is_empty(),
            Setting::Transforms => !self.transforms.is_empty(),
            Setting::UnitOfMeasure => !self.unit_of_measure.is_empty(),
            Setting::Items => !self.items.is_empty(),
            Setting::UtcOnly => self.utc_only,
            Setting::AllowMoreElements => self.allow_more_elements,
            Setting::AllowOtherTypes => self.allow_other_types,
            Setting::ExclusiveMinimum => self.exclusive_minimum.is_some(),
            Setting::ExclusiveMaximum => self.exclusive_maximum.is_some(),
            Setting::MultipleOf => self.multiple_of.is_some(),
            Setting::Item => self.element.is_some(),
        }
    }

    pub fn clear(&mut self, setting: Setting) {
        match setting {
            Setting::Name => self.name.clear(),
            Setting::Unit => self.unit = None,
            Setting::SignedBits => self.signed_bits = None,
            Setting::PayloadTimestamp => self.payload_timestamp = false,
            Setting::AllowUnknownKeys => self.allow_unknown_keys = false,
            Setting::Minimum => self.minimum = None,
            Setting::Maximum => self.maximum = None,
            Setting::MinLength => self.min_length = None,
            Setting::MaxLength => self.max_length = None,
            Setting::Pattern => self.pattern.clear(),
            Setting::AllowedValues => self.allowed_values.clear(),
            Setting::Transforms => self.transforms.clear(),
            Setting::UnitOfMeasure => self.unit_of_measure.clear(),
            Setting::Items => self.items.clear(),
            Setting::UtcOnly => self.utc_only = false,
            Setting::AllowMoreElements => self.allow_more_elements = false,
            Setting::AllowOtherTypes => self.allow_other_types = false,
            Setting::ExclusiveMinimum => self.exclusive_minimum = None,
            Setting::ExclusiveMaximum => self.exclusive_maximum = None,
            Setting::MultipleOf => self.multiple_of = None,
            Setting::Item => self.element = None,
        }
    }
}
