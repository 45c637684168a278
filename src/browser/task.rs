//! Asynchronous work that ends with the view or effect that started it.

use std::time::Duration;

use futures::channel::oneshot;
use futures::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Runs `work` until the current view is removed, or the current effect runs again.
pub fn spawn_owned(work: impl Future<Output = ()> + 'static) {
    let (work, handle) = abortable(work);
    on_cleanup(move || handle.abort());
    spawn_local(async { work.await.unwrap_or_default() });
}

/// Runs `work` to its end. It returns None where the user, or a missing model, stopped it.
pub fn spawn(work: impl Future<Output = Option<()>> + 'static) {
    spawn_local(async { work.await.unwrap_or_default() });
}

pub async fn sleep(milliseconds: u64) {
    let (wake, woken) = oneshot::channel();
    set_timeout(move || wake.send(()).unwrap_or_default(), Duration::from_millis(milliseconds));
    woken.await.unwrap_or_default();
}

/// Lets a burst of keystrokes pass, when the work that follows is started anew by each.
pub async fn debounce() {
    sleep(40).await;
}

/// Lets the effects that are due bring the page up to date.
pub async fn settle() {
    leptos::task::tick().await;
    leptos::task::tick().await;
}
