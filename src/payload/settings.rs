//! The settings of the selected item that have no column in the tree.

use leptos::prelude::*;
use schemawright_core::literal::Literal;
use schemawright_core::payload::{Family, Item, ItemType, SIGNED_BITS, Setting};
use schemawright_core::value::TimeUnit;
use strum::VariantArray;

use super::TypeIcon;
use super::tree::Node;
use crate::widgets::{Checkbox, Choice, Labelled, TextArea, TextInput, afresh};

#[component]
pub fn Settings(node: Node) -> impl IntoView {
    let r#type = node.r#type();
    let title = node.watch(|item| Some(item.name.clone()).filter(|name| !name.is_empty()).or_else(|| item.key.clone()));
    let fields = move || {
        let r#type = r#type.get();
        node.address.track();
        Setting::VARIANTS
            .iter()
            .filter(|&&setting| r#type.takes(setting))
            .map(|&setting| field(node, r#type, setting))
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
                {afresh(fields)} <Labelled label="Description" wide=true>
                    <TextInput
                        value=node.watch(|item| item.description.clone())
                        on_input=move |text| node.change(Some("description"), |item| item.description = text)
                    />
                </Labelled>
            </div>
        </section>
    }
}

fn field(node: Node, r#type: ItemType, setting: Setting) -> AnyView {
    let typed = |label, hint, get: fn(&Item) -> String, set: fn(&mut Item, &str)| {
        let (key, is_wide) = (setting.key(), r#type.family() == Family::Time || setting == Setting::Pattern);
        let on_input = move |text: String| node.change(Some(key), |item| set(item, &text));
        view! {
            <Labelled label wide=is_wide>
                <TextInput
                    value=node.watch(get)
                    problem=node.problem(Some(key))
                    on_input
                    attr:data-field=key
                    attr:placeholder=hint
                />
            </Labelled>
        }
        .into_any()
    };
    let bound = if r#type.family() == Family::Time { "2020-01-01T00:00:00Z" } else { "before fx" };
    let length = match r#type {
        ItemType::List => "elements",
        ItemType::Map => "keys",
        _ => "characters",
    };
    let switch = |label: &'static str, get: fn(&Item) -> bool, set: fn(&mut Item, bool)| {
        let on_change = move |is_on| node.change(None, |item| set(item, is_on));
        view! { <label class="switch"><Checkbox checked=node.watch(get) on_change attr:data-field=setting.key() /> {label}</label> }.into_any()
    };
    match setting {
        Setting::Minimum => {
            typed("Minimum", bound, |item| spelt(item.minimum.as_ref()), |item, text| item.minimum = literal(text))
        }
        Setting::Maximum => {
            typed("Maximum", bound, |item| spelt(item.maximum.as_ref()), |item, text| item.maximum = literal(text))
        }
        Setting::ExclusiveMinimum => typed(
            "More than",
            bound,
            |item| spelt(item.exclusive_minimum.as_ref()),
            |item, text| item.exclusive_minimum = literal(text),
        ),
        Setting::ExclusiveMaximum => typed(
            "Less than",
            bound,
            |item| spelt(item.exclusive_maximum.as_ref()),
            |item, text| item.exclusive_maximum = literal(text),
        ),
        Setting::MultipleOf => typed(
            "Multiple of",
            bound,
            |item| spelt(item.multiple_of.as_ref()),
            |item, text| item.multiple_of = literal(text),
        ),
        Setting::MinLength => length_field(
            node,
            if r#type == ItemType::Map { "Fewest keys" } else { "Minimum length" },
            length,
            setting,
            |item| item.min_length,
            |item, length| item.min_length = length,
        ),
        Setting::MaxLength => length_field(
            node,
            if r#type == ItemType::Map { "Most keys" } else { "Maximum length" },
            length,
            setting,
            |item| item.max_length,
            |item, length| item.max_length = length,
        ),
        Setting::Pattern => typed(
            if r#type == ItemType::Map { "Pattern of keys" } else { "Pattern" },
            "^[A-Z]{2}\\d+$",
            |item| item.pattern.clone(),
            |item, text| text.clone_into(&mut item.pattern),
        ),
        Setting::UnitOfMeasure => typed(
            "Unit of measure",
            "°C",
            |item| item.unit_of_measure.clone(),
            |item, text| text.clone_into(&mut item.unit_of_measure),
        ),
        Setting::Unit => unit(node),
        Setting::SignedBits => signedness(node),
        Setting::AllowedValues => allowed_values(node),
        Setting::UtcOnly => {
            switch("Only UTC, written with Z", |item| item.utc_only, |item, is_on| item.utc_only = is_on)
        }
        Setting::AllowUnknownKeys => {
            switch("Allow unknown keys", |item| item.allow_unknown_keys, |item, is_on| item.allow_unknown_keys = is_on)
        }
        Setting::AllowMoreElements => switch(
            "Allow more elements",
            |item| item.allow_more_elements,
            |item, is_on| item.allow_more_elements = is_on,
        ),
        Setting::AllowOtherTypes => {
            switch("Let other types pass", |item| item.allow_other_types, |item, is_on| item.allow_other_types = is_on)
        }
        Setting::Name | Setting::PayloadTimestamp | Setting::Transforms | Setting::Items | Setting::Item => {
            ().into_any()
        }
    }
}

fn spelt(bound: Option<&Literal>) -> String {
    bound.map_or("", Literal::as_str).to_owned()
}

fn literal(text: &str) -> Option<Literal> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Literal::typed)
}

/// The model cannot hold a length that is no whole number, so the field itself says so.
fn length_field(
    node: Node,
    label: &'static str,
    hint: &'static str,
    setting: Setting,
    get: fn(&Item) -> Option<u32>,
    set: fn(&mut Item, Option<u32>),
) -> AnyView {
    let (key, is_unreadable) = (setting.key(), RwSignal::new(false));
    let checked = node.problem(Some(key));
    let problem =
        Signal::derive(move || is_unreadable.get().then(|| "Type a whole number.".to_owned()).or(checked.get()));
    let on_input = move |text: String| {
        let length = text.trim().parse().ok();
        is_unreadable.set(length.is_none() && !text.trim().is_empty());
        node.change(Some(key), |item| set(item, length));
    };
    let value = node.watch(move |item| get(item).map(|length| length.to_string()).unwrap_or_default());
    view! {
        <Labelled label>
            <TextInput value problem on_input attr:data-field=key attr:placeholder=hint attr:inputmode="numeric" />
        </Labelled>
    }
    .into_any()
}

fn unit(node: Node) -> AnyView {
    let options = TimeUnit::VARIANTS.iter().map(|&unit| (unit, unit.name().to_owned())).collect();
    let on_change =
        move |unit| node.change(None, |item| item.unit = Some(unit).filter(|&unit| unit != TimeUnit::default()));
    view! {
        <Labelled label="Unit">
            <Choice
                options
                value=node.watch(|item| item.unit.unwrap_or_default())
                on_change
                attr:aria-label="Unit"
                attr:data-field="unit"
            />
        </Labelled>
    }
    .into_any()
}

fn signedness(node: Node) -> AnyView {
    let signed = SIGNED_BITS.map(|bits| (Some(bits), format!("signed, {bits} bits")));
    let options = [(None, "unsigned".to_owned())].into_iter().chain(signed).collect();
    let on_change = move |bits| node.change(None, |item| item.signed_bits = bits);
    view! {
        <Labelled label="Sign">
            <Choice
                options
                value=node.watch(|item| item.signed_bits)
                on_change
                attr:aria-label="Sign"
                attr:data-field="signedBits"
            />
        </Labelled>
    }
    .into_any()
}

fn allowed_values(node: Node) -> AnyView {
    let key = Setting::AllowedValues.key();
    let value = node.watch(|item| item.allowed_values.iter().map(Literal::in_field).collect::<Vec<_>>().join("\n"));
    let on_input = move |text: String| {
        let lines = text.lines().filter(|line| !line.trim().is_empty()).filter_map(Literal::from_field);
        node.change(Some(key), |item| {
            item.allowed_values = lines.map(|line| Literal::typed_for(item.r#type, line)).collect();
        });
    };
    view! {
        <Labelled label="Allowed values">
            <TextArea
                value
                problem=node.problem(Some(key))
                on_input
                attr:data-field=key
                attr:placeholder="one a line"
            />
        </Labelled>
    }
    .into_any()
}
