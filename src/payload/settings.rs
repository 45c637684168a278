//! The settings of the selected item that have no column in the tree.

use leptos::prelude::*;
use schemawright_core::literal::Literal;
use schemawright_core::payload::{Family, Item, ItemType, SIGNED_BITS, Setting};
use schemawright_core::value::TimeUnit;
use strum::VariantArray;

use super::TypeIcon;
use super::tree::Node;
use crate::editor::{Part, inputs, part};
use crate::widgets::afresh;

#[component]
pub fn Settings(node: Node) -> impl IntoView {
    let (item, r#type) = (Part::of(node, |item| Some(item), |item| Some(item)), node.r#type());
    let title = node.watch(|item| Some(item.name.clone()).filter(|name| !name.is_empty()).or_else(|| item.key.clone()));
    let fields = move || {
        let r#type = r#type.get();
        node.address.track();
        Setting::VARIANTS
            .iter()
            .filter(|&&setting| r#type.takes(setting))
            .map(|&setting| field(item, r#type, setting))
            .collect_view()
    };
    view! {
        <section class="settings" aria-label="Item settings">
            <h2>
                <TypeIcon of=r#type />
                <code>{title}</code>
                <span>{move || r#type.get().label()}</span>
            </h2>
            <div class="settings-fields">
                {afresh(fields)} {wide(inputs::text("Description", "", part!(item.description)))}
            </div>
        </section>
    }
}

fn field(item: Part<Item, Node>, r#type: ItemType, setting: Setting) -> AnyView {
    let (key, is_map) = (setting.key(), r#type == ItemType::Map);
    let length = match r#type {
        ItemType::List => "elements",
        ItemType::Map => "keys",
        _ => "characters",
    };
    match setting {
        Setting::Minimum => bound("Minimum", r#type, part!(item.minimum as key)),
        Setting::Maximum => bound("Maximum", r#type, part!(item.maximum as key)),
        Setting::ExclusiveMinimum => bound("More than", r#type, part!(item.exclusive_minimum as key)),
        Setting::ExclusiveMaximum => bound("Less than", r#type, part!(item.exclusive_maximum as key)),
        Setting::MultipleOf => bound("Multiple of", r#type, part!(item.multiple_of as key)),
        Setting::MinLength => {
            inputs::number(if is_map { "Fewest keys" } else { "Minimum length" }, length, part!(item.min_length as key))
        }
        Setting::MaxLength => {
            inputs::number(if is_map { "Most keys" } else { "Maximum length" }, length, part!(item.max_length as key))
        }
        Setting::Pattern => wide(inputs::text(
            if is_map { "Pattern of keys" } else { "Pattern" },
            "^[A-Z]{2}\\d+$",
            part!(item.pattern),
        )),
        Setting::UnitOfMeasure => inputs::text("Unit of measure", "°C", part!(item.unit_of_measure as key)),
        Setting::Unit => {
            // The default is left out of the file, unless it is there already.
            let units = TimeUnit::VARIANTS.iter().map(|&unit| Some(unit).filter(|&unit| unit != TimeUnit::default()));
            let part = part!(item.unit);
            let written = untrack(|| part.with(|&unit| unit)).flatten();
            let units: Vec<_> = units.map(|unit| unit.or(written.filter(|&it| it == TimeUnit::default()))).collect();
            inputs::choice("Unit", part, &units, |unit| unit.unwrap_or_default().name())
        }
        Setting::SignedBits => {
            let options: Vec<_> = [None].into_iter().chain(SIGNED_BITS.map(Some)).collect();
            let name = |bits: Option<_>| bits.map_or("unsigned".to_owned(), |bits| format!("signed, {bits} bits"));
            inputs::choice("Sign", part!(item.signed_bits as key), &options, name)
        }
        Setting::AllowedValues => inputs::literals("Allowed values", part!(item.allowed_values as key), move |line| {
            Literal::from_field(line).filter(|_| !line.trim().is_empty()).map(|line| Literal::typed_for(r#type, line))
        }),
        Setting::UtcOnly => inputs::switch("Only UTC, written with Z", part!(item.utc_only as key)),
        Setting::AllowUnknownKeys => inputs::switch("Allow unknown keys", part!(item.allow_unknown_keys as key)),
        Setting::AllowMoreElements => inputs::switch("Allow more elements", part!(item.allow_more_elements as key)),
        Setting::AllowOtherTypes => inputs::switch("Let other types pass", part!(item.allow_other_types as key)),
        Setting::Name | Setting::PayloadTimestamp | Setting::Transforms | Setting::Items | Setting::Item => {
            ().into_any()
        }
    }
}

fn bound(label: &'static str, r#type: ItemType, part: Part<Option<Literal>, Node>) -> AnyView {
    let spell = |bound: &Option<Literal>| bound.as_ref().map_or("", Literal::as_str).to_owned();
    let read = |text: &str| Ok(Some(text.trim()).filter(|text| !text.is_empty()).map(Literal::typed));
    if r#type.family() == Family::Time {
        wide(inputs::spelt(label, "2020-01-01T00:00:00Z", part, spell, read))
    } else {
        inputs::spelt(label, "before fx", part, spell, read)
    }
}

fn wide(input: AnyView) -> AnyView {
    view! { <div class="wide">{input}</div> }.into_any()
}
