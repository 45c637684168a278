//! What each column holds.

use std::sync::Arc;

use leptos::prelude::*;
use schemawright_core::sheet::{Column, Sheet};
use schemawright_core::staging::delivery::Profile;
use schemawright_core::table::FieldType;

use super::results::Shown;
use crate::widgets::grid::{Grid, Look, Place};

const HEADINGS: [&str; 9] =
    ["field", "filled", "empty", "bad", "distinct", "least", "greatest", "longest", "commonest"];
const BAD: usize = 3;

pub fn profile(Shown { overview, .. }: Shown) -> AnyView {
    let column =
        |(index, name)| Column::new(name, if matches!(index, 1..=4 | 7) { FieldType::BIGINT } else { FieldType::Text });
    let sheet = Memo::new(move |_| {
        let rows = overview.read().iter().flat_map(|overview| &overview.profiles).map(row).collect();
        Arc::new(Sheet { columns: HEADINGS.into_iter().enumerate().map(column).collect(), rows })
    });
    let look = Callback::new(move |Place { row, column }| {
        let is_bad =
            column == BAD && overview.read().as_ref().and_then(|it| it.profiles.get(row)).is_some_and(|it| it.bad > 0);
        Look { problem: is_bad.then(|| "Cells with a violation".to_owned()), ..Look::default() }
    });
    view! {
        <Show when=move || overview.read().is_some() fallback=|| view! { <p class="empty-state">"The columns have not been profiled yet."</p> }>
            <Grid label="Profile" sheet look />
        </Show>
    }
    .into_any()
}

fn row(it: &Profile) -> Vec<Option<String>> {
    let commonest =
        it.commonest.iter().map(|(value, count)| format!("{value} ({count})")).collect::<Vec<_>>().join(", ");
    let counts = [it.filled, it.empty, it.bad].map(|count| count.to_string());
    let distinct = format!("{}{}", if it.has_more { "> " } else { "" }, it.distinct);
    let first = [it.name.clone()].into_iter().chain(counts).chain([distinct]).map(Some);
    first.chain([it.least.clone(), it.greatest.clone(), Some(it.longest.to_string()), Some(commonest)]).collect()
}
