//! A dialog with progress and Cancel, for work that turns out to take a while.

use std::pin::pin;

use futures::future::{Either, select};
use leptos::prelude::*;

use super::dialog;
use crate::browser::task::sleep;

/// `work` is given a function to report its progress to. None if the user cancels, which drops the work.
pub async fn with_progress<T>(title: &'static str, work: impl AsyncFnOnce(&dyn Fn(f64)) -> T) -> Option<T> {
    let fraction = ArcRwSignal::new(0.0);
    let (report, shown) = (|done| fraction.set(done), fraction.clone());
    let waiting = async move {
        sleep(300).await;
        dialog::show::<()>("dialog", title, move |answer| {
            view! {
                <div class="dialog-body">
                    <progress aria-label=title value=move || Some(shown.get()).filter(|&done| done != 0.0)></progress>
                </div>
                <div class="dialog-buttons">
                    <button on:click=move |_| answer.cancel()>"Cancel"</button>
                </div>
            }
            .into_any()
        })
        .await
    };
    match select(pin!(work(&report)), pin!(waiting)).await {
        Either::Left((done, _)) => Some(done),
        Either::Right(_) => None,
    }
}
