//! The layout of real and of random schemas, and its exports.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

use std::path::PathBuf;

use proptest::prelude::*;
use schemawright_core::diagram::{Detail, Diagram, Drawing, Filter, Point, Positions, Rect};
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_core::uses::Uses;
use schemawright_formats::{mermaid, sql, svg};

fn diagram(project: &Project) -> Diagram {
    Diagram::of(&Uses::new(project.models.iter().collect(), project))
}

fn imported(script: &str) -> Diagram {
    let models = sql::import(script, None).tables.into_iter().map(|(table, _)| Model::Table(table));
    diagram(&Project::new("", [], models.collect()))
}

fn segments(line: &[Point]) -> impl Iterator<Item = Rect> {
    line.windows(2).map(|ends| Rect::around(ends.iter().copied()))
}

fn assert_apart(boxes: &[Rect]) {
    for (index, one) in boxes.iter().enumerate() {
        assert_eq!(boxes[..index].iter().find(|other| other.overlaps(*one)), None, "overlaps {one:?}");
    }
}

fn assert_tidy(Drawing { diagram, boxes, lines }: &Drawing) {
    assert_apart(boxes);
    for (edge, line) in diagram.edges.iter().zip(lines) {
        for (end, [x, y]) in edge.ends.into_iter().zip([line[0], line[line.len() - 1]]) {
            let own = boxes[end.node];
            assert!([own.x, own.right()].contains(&x) && y == own.y + end.depth(), "{line:?} misses its field");
        }
        for segment in segments(line) {
            assert!(segment.width == 0 || segment.height == 0, "{line:?} is askew");
            assert_eq!(boxes.iter().find(|it| it.overlaps(segment)), None, "{line:?} runs through a box");
        }
    }
}

/// Lines that end in one place join rather than cross.
fn crossings(lines: &[Vec<Point>]) -> usize {
    let cross = |one: &[Point], other: &[Point]| {
        one.last() != other.last() && segments(one).any(|a| segments(other).any(|b| a.overlaps(b)))
    };
    lines.iter().enumerate().map(|(index, one)| lines[..index].iter().filter(|other| cross(one, other)).count()).sum()
}

#[test]
fn real_schemas_are_drawn_tidily_with_few_crossings() {
    let corpus = std::env::var_os("SCHEMAWRIGHT_CORPUS").map(|it| PathBuf::from(it).join("ddl"));
    let folders = [PathBuf::from("../../tests/fixtures")].into_iter().chain(corpus);
    let files = folders.flat_map(|it| it.read_dir().unwrap()).map(|it| it.unwrap().path());
    for file in files.filter(|it| it.extension().is_some_and(|it| it == "sql")) {
        let whole = imported(&String::from_utf8_lossy(&std::fs::read(&file).unwrap()));
        for detail in [Detail::Names, Detail::Keys, Detail::Fields] {
            let drawing = whole.filtered(&Filter { detail, ..Filter::default() }).drawn(&Positions::default());
            let (crossings, lines) = (crossings(&drawing.lines), drawing.lines.len());
            assert_tidy(&drawing);
            assert!(crossings <= lines, "{} has {crossings} crossings of {lines} lines", file.display());
        }
    }
}

fn random_schema() -> impl Strategy<Value = Diagram> {
    let table = (0..14usize, prop::collection::vec(any::<prop::sample::Index>(), 0..4));
    prop::collection::vec(table, 1..40).prop_map(|tables| {
        let create = |(number, (plain, targets)): (usize, &(usize, Vec<prop::sample::Index>))| {
            let keys = targets
                .iter()
                .enumerate()
                .map(|(at, it)| format!("r{at} int REFERENCES t{}(id)", it.index(tables.len())));
            let columns = ["id int PRIMARY KEY".to_owned()]
                .into_iter()
                .chain((0..*plain).map(|at| format!("c{at} int")))
                .chain(keys);
            format!("CREATE TABLE t{number} ({});", columns.collect::<Vec<_>>().join(", "))
        };
        imported(&tables.iter().enumerate().map(create).collect::<String>())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_schema_is_drawn_tidily(diagram in random_schema()) {
        assert_tidy(&diagram.drawn(&Positions::default()));
    }

    #[test]
    fn boxes_that_are_put_anywhere_do_not_overlap(diagram in random_schema(), places in prop::collection::vec([-900..900, -900..900], 1..30)) {
        let mut positions = Positions::default();
        diagram.nodes.iter().zip(&places).for_each(|(node, &at)| positions.set(&node.key, at));
        let boxes = diagram.drawn(&positions).boxes;
        assert_apart(&boxes);
        prop_assert!(boxes.iter().zip(&places).all(|(it, &[x, y])| it.x == x && it.y >= y));
    }
}

#[test]
fn every_kind_is_in_the_diagram() {
    let files = [
        "examples/boiler.json",
        "tests/fixtures/format-1.entities.json",
        "tests/fixtures/format-1.definitions.json",
        "tests/fixtures/format-1.staging.json",
        "tests/fixtures/format-1.tables.json",
    ];
    let keys = files.map(|file| {
        let project =
            text::read(&std::fs::read_to_string(format!("../../{file}")).unwrap()).file.unwrap().into_project();
        let drawing = diagram(&project)
            .filtered(&Filter { detail: Detail::Keys, ..Filter::default() })
            .drawn(&Positions::default());
        assert_tidy(&drawing);
        mermaid::write(&drawing.diagram)
    });
    insta::assert_snapshot!(keys.join("\n"));
}

#[test]
fn names_stay_text() {
    let drawing = imported(r#"CREATE TABLE "<script>&""x" ("</text>" int PRIMARY KEY, "pk" decimal(5,2));"#)
        .drawn(&Positions::default());
    let picture = svg::document(&drawing);
    assert!(picture.contains(">&lt;script&gt;&amp;\"x<") && picture.contains(">&lt;/text&gt;<"), "{picture}");
    insta::assert_snapshot!(mermaid::write(&drawing.diagram));
}
