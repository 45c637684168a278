//! Long work that lets its thread hear messages, and draw.

use js_sys::{Date, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

/// Returns to the event loop, by a message to oneself, which unlike a timer is never delayed.
pub async fn give_way() {
    let channel = MessageChannel::new().unwrap_throw();
    let heard = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL).unwrap_throw();
    JsFuture::from(heard).await.unwrap_throw();
    channel.port1().close();
}

/// When the work last gave way, in milliseconds.
pub struct Pace(f64);

impl Pace {
    const STRETCH: f64 = 10.0;

    pub fn start() -> Self {
        Self(Date::now())
    }

    /// Gives way if the work has gone on for a while.
    pub async fn breathe(&mut self) {
        if Date::now() - self.0 > Self::STRETCH {
            give_way().await;
            *self = Self::start();
        }
    }
}
