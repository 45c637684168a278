//! A part of the page that is drawn anew whenever what it reads changes.

use leptos::either::Either;
use leptos::prelude::*;

/// Leptos patches a view in place where it can, and then keeps the old view's listeners on components such as
/// `<IconButton on:click=…>`. Alternating between two types of view makes it build the new one instead.
pub fn afresh<V: IntoAny>(draw: impl Fn() -> V + Send + 'static) -> AnyView {
    let mut is_odd = false;
    let alternate = move || {
        is_odd = !is_odd;
        let view = draw().into_any();
        if is_odd { Either::Left(view) } else { Either::Right(view) }
    };
    alternate.into_any()
}
