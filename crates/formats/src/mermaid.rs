//! A diagram as a Mermaid `erDiagram`.

use std::fmt::Write;

use schemawright_core::diagram::{Count, Diagram, Row};

/// Boxes are numbered, and bear their titles as aliases. A flow of data is a dotted line, since there are no arrows.
pub fn write(diagram: &Diagram) -> String {
    let mut text = "erDiagram\n".to_owned();
    for (index, node) in diagram.nodes.iter().enumerate() {
        let title = if node.tag.is_empty() { node.title.clone() } else { format!("{} ({})", node.title, node.tag) };
        let rows: String = node.rows.iter().map(attribute).collect();
        writeln!(
            text,
            "  n{index}[\"{}\"]{}",
            quoted(&title),
            if rows.is_empty() { rows } else { format!(" {{\n{rows}  }}") }
        )
        .ok();
    }
    for edge in &diagram.edges {
        let ([from, to], [near, far]) = (edge.ends, edge.counts.unwrap_or([Count::One; 2]));
        let field = from.row.map_or("", |row| &diagram.nodes[from.node].rows[row].name);
        let (label, stroke) = if edge.counts.is_none() {
            ("flows to", "..")
        } else {
            (field, if edge.is_enforced { "--" } else { ".." })
        };
        writeln!(
            text,
            "  n{} {}{stroke}{} n{} : \"{}\"",
            from.node,
            feet(near)[0],
            feet(far)[1],
            to.node,
            quoted(label)
        )
        .ok();
    }
    text
}

/// On the left of a line, and on its right.
fn feet(count: Count) -> [&'static str; 2] {
    match count {
        Count::One => ["||", "||"],
        Count::AtMostOne => ["|o", "o|"],
        Count::Any => ["}o", "o{"],
        Count::AtLeastOne => ["}|", "|{"],
    }
}

/// A name that is no word to Mermaid stands beside it, as its comment.
fn attribute(row: &Row) -> String {
    let keys: Vec<&str> = [(row.is_key, " PK"), (row.is_reference, " FK")]
        .into_iter()
        .filter_map(|(is, key)| is.then_some(key))
        .collect();
    let name = word(&row.name);
    let comment = if name == row.name { String::new() } else { format!(" \"{}\"", quoted(&row.name)) };
    format!("    {} {name}{}{comment}\n", word(&row.type_name.replace(' ', "").replace(',', "-")), keys.join(","))
}

fn word(text: &str) -> String {
    let word = text.replace(|it: char| !it.is_ascii_alphanumeric() && !"-()".contains(it), "_");
    let first = word.split(['-', '(', ')']).next().unwrap_or_default();
    let is_key = ["PK", "FK", "UK"].iter().any(|key| first.eq_ignore_ascii_case(key));
    if is_key || !word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') {
        format!("_{word}")
    } else {
        word
    }
}

/// Whatever could be markup is written as Mermaid's character reference.
fn quoted(text: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || " _.-()".contains(it);
    text.chars().map(|it| if is_plain(it) { it.to_string() } else { format!("#{};", u32::from(it)) }).collect()
}
