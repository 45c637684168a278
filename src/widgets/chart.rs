//! A number over time. Floating point only places the marks; every label is the exact value.

use leptos::prelude::*;

const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 100.0;

pub struct Point<'a> {
    time: (f64, &'a str),
    value: (f64, &'a str),
}

impl<'a> Point<'a> {
    /// None if either cannot be placed.
    pub fn new(time: &'a str, value: &'a str) -> Option<Self> {
        let (x, y) = (js_sys::Date::parse(time), js_sys::parse_float(value));
        (x.is_finite() && y.is_finite()).then_some(Self { time: (x, time), value: (y, value) })
    }
}

/// None without points.
pub fn chart(title: String, mut points: Vec<Point<'_>>) -> Option<AnyView> {
    points.sort_by(|a, b| a.time.0.total_cmp(&b.time.0));
    let by_value = |a: &&Point<'_>, b: &&Point<'_>| a.value.0.total_cmp(&b.value.0);
    let (first, last) = (points.first()?.time, points.last()?.time);
    let (low, high) = (points.iter().min_by(by_value)?.value, points.iter().max_by(by_value)?.value);
    let share = |value: f64, from: f64, to: f64| if to > from { (value - from) / (to - from) } else { 0.5 };
    let places = points.iter().map(|Point { time, value }| {
        format!("{:.1} {:.1}", share(time.0, first.0, last.0) * WIDTH, (1.0 - share(value.0, low.0, high.0)) * HEIGHT)
    });
    let places: Vec<String> = places.collect();
    // A line of no length with round caps is a dot that keeps its shape when the picture is stretched.
    let dots = (places.len() <= 120).then(|| format!("M{}h0", places.join("h0M")));
    let label = format!("{title}: {} to {}, from {} to {}", low.1, high.1, first.1, last.1);
    let view = view! {
        <figure class="chart">
            <figcaption>{title}</figcaption>
            <div class="chart-values">
                <span>{high.1.to_owned()}</span>
                <span>{(low.1 != high.1).then(|| low.1.to_owned())}</span>
            </div>
            <svg viewBox=format!("0 0 {WIDTH} {HEIGHT}") preserveAspectRatio="none" role="img" aria-label=label>
                <path class="line" d=format!("M{}", places.join("L")) />
                <path class="dots" d=dots />
            </svg>
            <div class="chart-times">
                <span>{first.1.to_owned()}</span>
                <span>{last.1.to_owned()}</span>
            </div>
        </figure>
    };
    Some(view.into_any())
}
