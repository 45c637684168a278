//! The pane beside an editor or a list, in which its models are run.

use leptos::prelude::*;

use super::Tabs;

#[component]
pub fn SidePane(title: &'static str, children: Children) -> impl IntoView {
    frame(view! { <h2>{title}</h2> }.into_any(), children)
}

#[component]
pub fn TabbedSidePane<T: Copy + PartialEq + Send + Sync + 'static>(
    tabs: Vec<(T, &'static str)>,
    selected: RwSignal<T>,
    children: Children,
) -> impl IntoView {
    frame(view! { <Tabs label="Panel" tabs selected /> }.into_any(), children)
}

fn frame(heading: AnyView, children: Children) -> AnyView {
    view! {
        <section class="pane side" aria-label="Run">
            <div class="pane-heading">{heading}</div>
            {children()}
        </section>
    }
    .into_any()
}
