//! Gets the workers ready for a large file, in the moments in which the user chooses or drags it.

use futures::future::{AbortHandle, Abortable};
use leptos::ev;
use leptos::prelude::*;
use schemawright_worker::WarmUp;

use crate::browser::{self, files, task, worker};

pub fn listen() {
    let (running, is_warm) = (StoredValue::new(None::<AbortHandle>), StoredValue::new(false));
    let start = move || {
        if !is_warm.get_value() && running.read_value().is_none() {
            let (handle, registration) = AbortHandle::new_pair();
            running.set_value(Some(handle));
            task::spawn(async move {
                Abortable::new(worker::run(WarmUp), registration).await.ok().map(|_| is_warm.set_value(true))
            });
        }
    };
    // The file itself needs the cores.
    let stop = move || running.write_value().take().iter().for_each(AbortHandle::abort);
    window_event_listener(ev::click, move |event| {
        browser::closest(&event, "input[type=file]").is_some().then(start);
    });
    window_event_listener(ev::dragenter, move |event| {
        files::is_dragging_files(&event).then(start);
    });
    window_event_listener(ev::change, move |_| stop());
    window_event_listener(ev::drop, move |_| stop());
}
