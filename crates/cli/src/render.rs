//! Problems and reports for a terminal.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use schemawright_core::diagnostic::{Diagnostic, Severity};
use schemawright_core::report::{Report, Violation};
use schemawright_core::tabular::Question;
use schemawright_core::text::{self, Problem};
use schemawright_formats::remark::Remark;
use serde_json::{Value, json};

use crate::models::Source;

/// The most problems that are shown with an excerpt, each of which costs a pass over the file.
const EXCERPTS: usize = 100;

pub fn problems(source: &Source, problems: &[Problem]) -> String {
    let rendered = problems.iter().enumerate().map(|(index, problem @ Problem { diagnostic, line, column, .. })| {
        if index < EXCERPTS {
            return with_excerpt(source, problem) + "\n\n";
        }
        format!("{}:{line}:{column}: {}\n", source.name, one_line(diagnostic))
    });
    rendered.collect()
}

fn with_excerpt(source: &Source, Problem { diagnostic, span, repair, .. }: &Problem) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let mark = AnnotationKind::Primary.span(span.clone()).label(repair.as_ref().map(|repair| &repair.title));
    let title = level.primary_title(&diagnostic.message).id(<&str>::from(diagnostic.code));
    Renderer::styled().render(&[title.element(Snippet::source(&source.text).path(&source.name).annotation(mark))])
}

pub fn problems_as_json(problems: &[Problem]) -> String {
    let entries = problems.iter().map(|Problem { diagnostic, line, column, repair, .. }| {
        json!({
            "code": diagnostic.code,
            "severity": diagnostic.severity,
            "line": line,
            "column": column,
            "path": diagnostic.path.to_string(),
            "message": diagnostic.message,
            "fix": repair.as_ref().map(|repair| &repair.title),
        })
    });
    text::to_json(&json!({ "diagnostics": entries.collect::<Value>() }))
}

pub fn print_notes(notes: &[Diagnostic]) {
    for note in notes {
        eprintln!("{}", one_line(note));
    }
}

pub fn print_remarks(remarks: &[Remark]) {
    for remark in remarks {
        eprintln!("{}: {}", <&str>::from(remark.outcome), printable(&remark.to_string()));
    }
}

fn one_line(diagnostic: &Diagnostic) -> String {
    printable(&format!("{}: {}", <&str>::from(diagnostic.severity), diagnostic.message))
}

/// With the flag that answers it.
pub fn question(question: &Question) -> String {
    let flags = match question {
        Question::Dates(_) => "--dates day-first or --dates month-first",
        Question::Decimal(_) => "--decimal point or --decimal comma",
    };
    format!("{question} Say so with {flags}.")
}

pub fn report(report: &Report) -> String {
    report_with(report, &report.summary())
}

pub fn report_with(report: &Report, summary: &str) -> String {
    let counts: Vec<String> = report.counts.iter().map(|(rule, count)| format!("{count} {}", rule.name())).collect();
    let counts = if counts.is_empty() { String::new() } else { format!(" ({})", counts.join(", ")) };
    let lines = report.violations.iter().map(violation).chain(report.unlisted()).chain([format!("{summary}{counts}")]);
    lines.map(|line| printable(&line) + "\n").collect()
}

fn violation(Violation { rule, file, line, path, message, model, .. }: &Violation) -> String {
    let file = file.as_ref().map_or_default(|file| format!("{file} "));
    let closest = model.as_ref().map_or_default(|model| format!(" (closest schema: {model})"));
    let path = if path.is_empty() { String::new() } else { format!("{path}  ") };
    format!("{file}line {line}  {path}{message} [{}]{closest}", rule.name())
}

/// Keys come from the data, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}
