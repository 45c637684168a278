//! The pages about the whole project. Their code is fetched when one is first shown.

mod diagram;
mod history;
mod problems;

use leptos::prelude::*;
use strum::{EnumString, IntoStaticStr};

use crate::widgets::lazy::{part_of_page, when_loaded};

#[derive(Debug, Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Overview {
    Diagram,
    History,
    Problems,
}

type Draw = fn(Overview) -> AnyView;

part_of_page!(overviews: Draw = draw);

fn draw() -> Draw {
    |overview| match overview {
        Overview::Diagram => view! { <diagram::DiagramPage /> }.into_any(),
        Overview::History => view! { <history::HistoryPage /> }.into_any(),
        Overview::Problems => view! { <problems::ProblemsPage /> }.into_any(),
    }
}

impl Overview {
    pub fn view(self) -> AnyView {
        when_loaded(async { overviews().await.ok() }, move |draw| draw(self))
    }
}
