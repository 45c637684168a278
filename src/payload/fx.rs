//! The dialog of a number's transformations.

use icondata_lu::{LuArrowDown, LuArrowUp, LuPlus, LuTrash2};
use leptos::prelude::*;
use schemawright_core::model::Model;
use schemawright_core::payload::{Item, Schema, Transform};
use schemawright_core::text;
use schemawright_worker::Preview;
use web_sys::SubmitEvent;

use super::tree::Node;
use crate::browser::worker;
use crate::widgets::dialog::{self, Answer};
use crate::widgets::{Choice, Icon, IconButton, Labelled, TextInput};

/// A transformation as it is being typed: its scale and its offset.
type Step = [String; 2];

pub async fn edit(node: Node) -> Option<()> {
    let item = untrack(|| node.with(Item::clone))?;
    let title = format!("Transformations of {}", if item.name.is_empty() { "this item" } else { &item.name });
    let transforms =
        dialog::show("dialog fx-dialog", title, |answer| view! { <Formulas item answer /> }.into_any()).await?;
    node.change(None, |item| item.transforms = transforms);
    Some(())
}

#[component]
fn Formulas(item: Item, answer: Answer<Vec<Transform>>) -> impl IntoView {
    let steps = RwSignal::new(item.transforms.iter().map(spell).collect::<Vec<_>>());
    let sample = RwSignal::new(item.r#type.example().trim_matches('"').to_owned());
    let transforms = Memo::new(move |_| steps.read().iter().map(read).collect::<Option<Vec<_>>>());
    let preview = worker::derive(move || {
        let root = Item { transforms: transforms.get()?, ..item.clone() };
        Some(Preview {
            text: text::write(&Model::Payload(Schema { root, ..Schema::new("preview") })),
            sample: sample.get(),
        })
    });
    let values = Memo::new(move |_| match (transforms.read().is_some(), preview.get()) {
        (false, _) => Err("Scale and offset are numbers with a decimal point, such as 1.5 or -2.".to_owned()),
        (true, preview) => preview.unwrap_or_else(|| Ok(Vec::new())),
    });
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        transforms.get().into_iter().for_each(|transforms| answer.give(transforms));
    };
    let result = move || match values.get() {
        Ok(values) => view! { <p>"is stored as " <strong>{values.last().cloned()}</strong></p> }.into_any(),
        Err(why) => view! { <p class="field-problem">{why}</p> }.into_any(),
    };
    view! {
        <form on:submit=save>
            <div class="dialog-body">
                <p class="hint">"Each step is value × scale + offset, in exact arithmetic, from first to last."</p>
                <ol>
                    <For each=move || 0..steps.read().len() key=|&index| index let:index>
                        <StepRow steps index values />
                    </For>
                </ol>
                <button type="button" on:click=move |_| steps.write().push(spell(&Transform::default()))>
                    <Icon icon=LuPlus />
                    "Add transformation"
                </button>
                <div class="fx-preview" aria-live="polite">
                    <Labelled label="Sample value">
                        <TextInput value=sample on_input=move |text| sample.set(text) />
                    </Labelled>
                    {result}
                </div>
            </div>
            <div class="dialog-buttons">
                <button type="button" on:click=move |_| answer.cancel()>
                    "Cancel"
                </button>
                <button class="primary" disabled=move || transforms.read().is_none()>
                    "Save"
                </button>
            </div>
        </form>
    }
}

#[component]
fn StepRow(steps: RwSignal<Vec<Step>>, index: usize, values: Memo<Result<Vec<String>, String>>) -> impl IntoView {
    let number = move |label, part: usize| {
        let value = Signal::derive(move || steps.read().get(index).map_or_default(|step| step[part].clone()));
        let problem = Signal::derive(move || {
            value.read().parse::<schemawright_core::literal::Number>().err().map(|_| "Type a number.".to_owned())
        });
        view! {
            <Labelled label>
                <TextInput
                    value
                    problem
                    on_input=move |text| steps.write()[index][part] = text
                    attr:inputmode="decimal"
                />
            </Labelled>
        }
    };
    view! {
        <li class="fx-step">
            <Labelled label="Type">
                <Choice options=vec![((), "Scale and offset".to_owned())] value=Signal::stored(()) on_change=|()| () />
            </Labelled>
            {number("Scale", 0)}
            {number("Offset", 1)}
            <code>
                {move || values.get().ok().and_then(|values| values.get(index + 1).map(|value| format!("= {value}")))}
            </code>
            <IconButton
                icon=LuArrowUp
                label="Move up"
                disabled=index == 0
                on:click=move |_| steps.write().swap(index - 1, index)
            />
            <IconButton
                icon=LuArrowDown
                label="Move down"
                disabled=Signal::derive(move || index + 1 >= steps.read().len())
                on:click=move |_| steps.write().swap(index, index + 1)
            />
            <IconButton icon=LuTrash2 label="Remove" on:click=move |_| drop(steps.write().remove(index)) />
        </li>
    }
}

fn spell(transform: &Transform) -> Step {
    [&transform.scale, &transform.offset].map(|number| number.as_str().to_owned())
}

fn read([scale, offset]: &Step) -> Option<Transform> {
    Some(Transform { scale: scale.parse().ok()?, offset: offset.parse().ok()? })
}
