//! A drawing as SVG. The attributes give it its looks in a file; in the page, the classes let the theme override them.

use std::fmt::Write;

use schemawright_core::diagram::{Count, Drawing, Edge, End, HEAD, Node, Point, ROW, Rect, Row, WIDTH};
use schemawright_core::model::Kind;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const SANS: &str = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
const MONO: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const MUTED: &str = r##"class="muted" fill="#5a6373""##;
const OUTLINE: &str = "#c9ced8";
/// How many characters fit into a row.
const COLUMNS: usize = 33;

/// What can be read at some distance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    /// See [`shapes`].
    Shapes,
    Titles,
    All,
}

pub fn document(drawing: &Drawing) -> String {
    let Rect { x, y, width, height } = drawing.bounds();
    let lines = drawing.diagram.edges.iter().zip(&drawing.lines).map(|(edge, corners)| line(edge, corners, Sight::All));
    let boxes = drawing.diagram.nodes.iter().zip(&drawing.boxes).map(|(node, at)| boxed(node, *at, Sight::All));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" width="{width}" height="{height}" fill="#1c212b">
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#fff"/>
{}
</svg>
"##,
        lines.chain(boxes).collect::<Vec<_>>().join("\n")
    )
}

/// Boxes and lines from afar. Those that look alike share elements, since a browser is slow to style thousands.
pub fn shapes<'a>(
    boxes: impl Iterator<Item = (&'a Node, Rect)>,
    lines: impl Iterator<Item = (&'a Edge, &'a [Point])>,
) -> String {
    /// Few enough for the browser to pass over most elements as it paints a tile.
    const SHARING: usize = 32;
    let (mut lines, mut boxes): (Vec<_>, Vec<_>) = (lines.filter(|(_, it)| it.len() > 1).collect(), boxes.collect());
    let look = |edge: &Edge| (edge.counts.is_some(), edge.is_enforced);
    lines.sort_by_key(|&(edge, corners)| (look(edge), corners[0]));
    boxes.sort_by_key(|&(node, at)| (<&str>::from(node.kind), at.x));
    let lines = lines.chunk_by(|one, other| look(one.0) == look(other.0)).flat_map(|alike| alike.chunks(SHARING));
    let lines = lines.map(|some| stroked(some[0].0, &String::from_iter(some.iter().map(|(_, it)| rounded(it, 0))), ""));
    let boxes = boxes.chunk_by(|one, other| one.0.kind == other.0.kind).flat_map(|alike| alike.chunks(SHARING));
    let boxes = boxes.map(|some| {
        let bodies = rectangles(some.iter().map(|&(_, at)| at));
        let heads = rectangles(some.iter().map(|&(_, at)| Rect { height: HEAD, ..at }));
        let kind = <&str>::from(some[0].0.kind);
        format!(r#"<g class="box {kind}"><path class="body" d="{bodies}"/><path class="head" d="{heads}"/></g>"#)
    });
    lines.chain(boxes).collect()
}

/// As the data of a path.
pub fn rectangles(all: impl IntoIterator<Item = Rect>) -> String {
    all.into_iter().fold(String::new(), |mut path, Rect { x, y, width, height }| {
        write!(path, "M{x} {y}h{width}v{height}H{x}z").ok();
        path
    })
}

pub fn boxed(node: &Node, Rect { x, y, height, .. }: Rect, sight: Sight) -> String {
    let (kind, colour) = (<&str>::from(node.kind), colour(node.kind));
    let mut svg = format!(
        r##"<g class="box {kind}" transform="translate({x} {y})"><rect class="body" width="{WIDTH}" height="{height}" rx="6" fill="#fff" stroke="{OUTLINE}"/><rect class="head" width="{WIDTH}" height="{HEAD}" rx="6" fill="{colour}" fill-opacity=".16"/>"##
    );
    let (size, fits) = if sight == Sight::All { (13, 29 - node.tag.len()) } else { (24, 16) };
    if sight > Sight::Shapes {
        let (baseline, title) = (HEAD / 2 + size * 3 / 8, fitted(&node.title, fits));
        write!(svg, r#"<text class="title" x="10" y="{baseline}" font-family="{SANS}" font-size="{size}" font-weight="600">{title}</text>"#).ok();
    }
    if sight == Sight::All {
        let (right, tag, title) = (WIDTH - 10, node.tag, fitted(&node.title, usize::MAX));
        write!(svg, r#"<title>{title}</title><g font-family="{MONO}" font-size="11"><text {MUTED} x="{right}" y="20" text-anchor="end">{tag}</text>"#).ok();
        node.rows.iter().enumerate().for_each(|(number, it)| svg.push_str(&row(number, it)));
        svg.push_str("</g>");
    }
    svg + "</g>"
}

/// An optional field has a question mark after its type.
fn row(number: usize, Row { name, type_name, is_key, is_reference, is_mandatory }: &Row) -> String {
    let (middle, right) = (End { node: 0, row: Some(number) }.depth(), WIDTH - 10);
    let (top, baseline) = (middle - ROW / 2, middle + 4);
    let mark = match (is_key, is_reference) {
        (true, true) => "PF",
        (true, false) => "PK",
        (false, true) => "FK",
        (false, false) => "",
    };
    let room = COLUMNS.saturating_sub(name.width() + 2);
    let optional = if *is_mandatory || type_name.is_empty() { "" } else { "?" };
    let type_name = if room < 3 { String::new() } else { fitted(type_name, room) + optional };
    let (name, weight) = (fitted(name, COLUMNS), if *is_key { 700 } else { 400 });
    format!(
        r#"<g data-row="{number}"><rect y="{top}" width="{WIDTH}" height="{ROW}" fill="none"/><text {MUTED} x="10" y="{baseline}" font-size="9">{mark}</text><text x="28" y="{baseline}" font-weight="{weight}">{name}</text><text {MUTED} x="{right}" y="{baseline}" text-anchor="end">{type_name}</text></g>"#
    )
}

/// A relation has crow's feet, and is dashed unless it is enforced. A flow of data has an arrow.
pub fn line(edge: &Edge, corners: &[Point], sight: Sight) -> String {
    let (&[first, second, ..], &[.., last_but_one, last]) = (corners, corners) else { return String::new() };
    let ends = match edge.counts.filter(|_| sight == Sight::All) {
        Some([near, far]) => end(first, second, Some(near)) + &end(last, last_but_one, Some(far)),
        None if edge.counts.is_none() => end(last, last_but_one, None),
        None => String::new(),
    };
    stroked(edge, &rounded(corners, 7), &ends)
}

fn stroked(edge: &Edge, path: &str, ends: &str) -> String {
    let (class, colour) = if edge.counts.is_some() { ("relation", "#7d8799") } else { ("flow", "#14734f") };
    let dashes = if edge.is_enforced { "none" } else { "5 4" };
    format!(
        r#"<g class="line {class}" fill="none" stroke="{colour}" stroke-width="1.3"><path d="{path}" stroke-dasharray="{dashes}"/>{ends}</g>"#
    )
}

fn rounded(corners: &[Point], radius: i32) -> String {
    let mut path = format!("M{} {}", corners[0][0], corners[0][1]);
    for &[before, at @ [x, y], after] in corners.array_windows() {
        let towards =
            |other: Point| [0, 1].map(|axis| at[axis] + ((other[axis] - at[axis]) / 2).clamp(-radius, radius));
        let ([x0, y0], [x1, y1]) = (towards(before), towards(after));
        if radius == 0 { write!(path, "L{x} {y}") } else { write!(path, "L{x0} {y0}Q{x} {y} {x1} {y1}") }.ok();
    }
    let [x, y] = corners[corners.len() - 1];
    format!("{path}L{x} {y}")
}

/// At the side of a box, on a line that goes on to `next`.
fn end([x, y]: Point, next: Point, count: Option<Count>) -> String {
    const RING: &str = r##"<circle cx="15" r="3.5" fill="#fff"/>"##;
    let (path, ring) = match count {
        Some(Count::One) => ("M7-5v10M12-5v10", ""),
        Some(Count::AtMostOne) => ("M7-5v10", RING),
        Some(Count::Any) => ("M0-6L11 0 0 6", RING),
        Some(Count::AtLeastOne) => ("M0-6L11 0 0 6M13-5v10", ""),
        None => ("M10-6L1 0 10 6", ""),
    };
    format!(
        r#"<g transform="translate({x} {y}) scale({} 1)"><path d="{path}"/>{ring}</g>"#,
        if next[0] < x { -1 } else { 1 }
    )
}

fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::Payload => "#8440c4",
        Kind::Table => "#3558d6",
        Kind::Definition => "#a8500d",
        Kind::Entity => "#14734f",
        Kind::Staging => "#0f8ba0",
        Kind::Extension => "#566074",
    }
}

/// As the text of an element, cut to some columns.
fn fitted(text: &str, columns: usize) -> String {
    let (is_cut, mut used) = (text.width() > columns, 0);
    let fits = |it: &char| {
        used += it.width().unwrap_or(1);
        !is_cut || used < columns
    };
    let kept: String = text.chars().take_while(fits).chain(is_cut.then_some('…')).collect();
    // XML has no way to write these.
    let is_unwritable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    kept.replace(is_unwritable, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
