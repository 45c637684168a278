//! A long list of equally tall rows, of which only those near the view exist.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use schemawright_worker::give_way;

use crate::browser::task::spawn_owned;

/// Rows drawn beyond each edge, so that scrolling and tabbing find them there.
const MARGIN: usize = 12;

/// What a scrolling list shows.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub element: NodeRef<Div>,
    row_height: usize,
    /// From the left and from the top, in pixels.
    scrolled: RwSignal<(usize, usize)>,
    /// How many rows may exist so far.
    allowed: RwSignal<usize>,
}

impl Viewport {
    pub fn new(row_height: usize) -> Self {
        Self {
            element: NodeRef::new(),
            row_height,
            scrolled: RwSignal::new((0, 0)),
            allowed: RwSignal::new(usize::MAX),
        }
    }

    /// Has the first screen of rows come a few at a time.
    pub fn gradual(self) -> Self {
        self.allowed.set(MARGIN);
        spawn_owned(async move {
            while self.allowed.get_untracked() < 6 * MARGIN {
                give_way().await;
                self.allowed.update(|allowed| *allowed = allowed.saturating_add(MARGIN / 2));
            }
            self.allowed.set(usize::MAX);
        });
        self
    }

    /// The pixels from the left that can be in view. No list is larger than the screen.
    pub fn across(self) -> Range<usize> {
        let left = self.scrolled.get().0;
        left..left + screen().0
    }

    fn rows(self, count: usize) -> Range<usize> {
        let first = (self.scrolled.get().1 / self.row_height).min(count);
        let shown = (screen().1 / self.row_height + MARGIN).min(self.allowed.get());
        first.saturating_sub(MARGIN)..(first + shown).min(count)
    }

    /// Makes sure that a row exists, so that it can be focused.
    pub fn reach(self, row: usize) {
        self.allowed.maybe_update(|allowed| std::mem::replace(allowed, usize::MAX) != usize::MAX);
        if let Some(element) =
            self.element.get_untracked().filter(|_| !untrack(|| self.rows(usize::MAX)).contains(&row))
        {
            element.set_scroll_top(i32::try_from(row.saturating_sub(3) * self.row_height).unwrap_or(i32::MAX));
            self.measure();
        }
    }

    /// Scrolls sideways as far as it takes to show these pixels.
    pub fn bring_across(self, wanted: Range<usize>) {
        if let Some(element) = self.element.get_untracked() {
            let left =
                pixels(element.scroll_left()).max((wanted.end + 10).saturating_sub(pixels(element.client_width())));
            element.set_scroll_left(left.min(wanted.start).try_into().unwrap_or(0));
        }
    }

    fn measure(self) {
        if let Some(element) = self.element.get_untracked() {
            self.scrolled.set((pixels(element.scroll_left()), pixels(element.scroll_top())));
        }
    }
}

fn pixels(length: i32) -> usize {
    length.try_into().unwrap_or(0)
}

/// Unlike the size of an element, this does not make the browser lay out the page.
#[expect(clippy::cast_possible_truncation, reason = "they are whole pixels")]
fn screen() -> (usize, usize) {
    let lengths = [window().inner_width(), window().inner_height()];
    lengths.map(|length| pixels(length.ok().and_then(|it| it.as_f64()).unwrap_or_default() as i32)).into()
}

/// The children are a header, which stays in view.
#[component]
pub fn Windowed(
    viewport: Viewport,
    #[prop(into)] count: Signal<usize>,
    row: impl Fn(usize) -> AnyView + Clone + Send + 'static,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let rows = Memo::new(move |_| viewport.rows(count.get()));
    let height = move |rows: usize| format!("{}px", rows * viewport.row_height);
    let resizing = window_event_listener(leptos::ev::resize, move |_| viewport.measure());
    on_cleanup(move || resizing.remove());
    view! {
        <div
            class="windowed"
            node_ref=viewport.element
            style=("--row", height(1))
            on:scroll=move |_| viewport.measure()
        >
            {children.map(|header| header())}
            <div
                class="windowed-rows"
                role="presentation"
                style:height=move || height(count.get())
                style:padding-top=move || height(rows.get().start)
            >
                <For each=move || rows.get() key=|&index| index children=row />
            </div>
        </div>
    }
}
