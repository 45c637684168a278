//! Modal dialogs as futures: ask, await the answer, go on. The browser traps and restores the focus.

use futures::channel::oneshot;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{HtmlDialogElement, SubmitEvent};

use super::{Labelled, TextInput};
use crate::browser;

/// Closes a dialog with an answer.
pub struct Answer<T>(StoredValue<Option<oneshot::Sender<Option<T>>>, LocalStorage>);

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Answer<T> {}

impl<T: 'static> Answer<T> {
    pub fn give(self, answer: T) {
        self.close(Some(answer));
    }

    pub fn cancel(self) {
        self.close(None);
    }

    fn close(self, answer: Option<T>) {
        self.0.try_update_value(|sender| sender.take().map(|sender| sender.send(answer)));
    }
}

/// Shows `content` in a bare dialog, which `place` may move. A light one also closes on a click outside it.
pub async fn overlay<T: 'static>(
    class: &'static str,
    label: String,
    is_light: bool,
    place: impl FnOnce(&HtmlDialogElement),
    content: impl FnOnce(Answer<T>) -> AnyView + 'static,
) -> Option<T> {
    let (sender, answered) = oneshot::channel();
    let body = document().body()?;
    let _mounted = leptos::mount::mount_to(body.clone(), move || {
        let answer = Answer(StoredValue::new_local(Some(sender)));
        let on_click = move |event: web_sys::MouseEvent| {
            if is_light && event.target() == event.current_target() {
                answer.cancel();
            }
        };
        view! {
            <dialog class=class aria-label=label on:close=move |_: web_sys::Event| answer.cancel() on:click=on_click>
                {content(answer)}
            </dialog>
        }
        .into_any()
    });
    let dialog: HtmlDialogElement = body.last_element_child()?.unchecked_into();
    dialog.show_modal().unwrap_throw();
    place(&dialog);
    // Closing gives the focus back, also when the question is dropped unanswered.
    let _open = scopeguard::guard(dialog, |dialog| dialog.close());
    answered.await.ok().flatten()
}

pub fn cancel_all() {
    while let Ok(Some(dialog)) = document().query_selector("dialog[open]") {
        dialog.unchecked_into::<HtmlDialogElement>().close();
    }
}

/// A dialog with a heading.
pub async fn show<T: 'static>(
    class: &'static str,
    title: impl Into<String>,
    content: impl FnOnce(Answer<T>) -> AnyView + 'static,
) -> Option<T> {
    let title = title.into();
    let select_input = |dialog: &HtmlDialogElement| {
        let input = dialog.query_selector("input[autofocus]").ok().flatten();
        input.inspect(|input| input.unchecked_ref::<web_sys::HtmlInputElement>().select());
        browser::focus(dialog, "[autofocus]");
    };
    overlay(class, title.clone(), false, select_input, |answer| {
        (view! { <h2>{title}</h2> }, content(answer)).into_any()
    })
    .await
}

/// A question with Cancel and the given choices, of which the last is the default.
pub async fn choose<T: Copy + 'static>(
    title: impl Into<String>,
    body: impl IntoAny,
    choices: &[(T, &'static str)],
) -> Option<T> {
    let labels = choices.iter().map(|&(_, label)| label).collect();
    ask(title.into(), body.into_any(), labels, "primary").await.map(|index| choices[index].0)
}

/// Some if the user agrees to something destructive.
pub async fn confirm(title: impl Into<String>, body: impl IntoAny, action: &'static str) -> Option<()> {
    ask(title.into(), body.into_any(), vec![action], "danger").await.map(drop)
}

pub async fn tell(title: impl Into<String>, body: impl IntoAny) {
    ask(title.into(), body.into_any(), Vec::new(), "").await;
}

async fn ask(title: String, body: AnyView, labels: Vec<&'static str>, emphasis: &'static str) -> Option<usize> {
    show("dialog", title, move |answer| {
        let count = labels.len();
        let buttons = labels.into_iter().enumerate().map(|(index, label)| {
            let is_last = index + 1 == count;
            view! {
                <button class=is_last.then_some(emphasis) autofocus=is_last on:click=move |_| answer.give(index)>
                    {label}
                </button>
            }
        });
        view! {
            <div class="dialog-body">{body}</div>
            <div class="dialog-buttons">
                <button autofocus=count == 0 on:click=move |_| answer.cancel()>{if count == 0 { "Close" } else { "Cancel" }}</button>
                {buttons.collect_view()}
            </div>
        }
        .into_any()
    })
    .await
}

/// Asks for a name that is not blank, and that `is_taken` does not refuse.
pub async fn name(
    title: &'static str,
    action: &'static str,
    initial: String,
    is_taken: impl Fn(&str) -> bool + Send + Sync + 'static,
) -> Option<String> {
    show("dialog", title, move |answer| {
        let typed = RwSignal::new(initial);
        let name = move || typed.read().replace(char::is_control, " ").trim().to_owned();
        let problem = Memo::new(move |_| is_taken(&name()).then(|| "That name is taken. Choose another.".to_owned()));
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            answer.give(name());
        };
        view! {
            <form on:submit=submit>
                <div class="dialog-body">
                    <Labelled label="Name">
                        <TextInput value=typed on_input=move |text| typed.set(text) problem attr:autofocus=true />
                    </Labelled>
                    <p class="field-problem">{problem}</p>
                </div>
                <div class="dialog-buttons">
                    <button type="button" on:click=move |_| answer.cancel()>
                        "Cancel"
                    </button>
                    <button class="primary" disabled=move || name().is_empty() || problem.read().is_some()>
                        {action}
                    </button>
                </div>
            </form>
        }
        .into_any()
    })
    .await
}
