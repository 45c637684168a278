//! The sandbox as the page uses it.
#![allow(clippy::unwrap_used, reason = "a failed assumption should fail the test")]

mod behaviour;
mod loading;
mod remodelling;
mod replication;

use schemawright_core::table::Store;
use schemawright_core::table::sandbox::{Action, Answer, Effect, Loaded, Row, View, Write};
use schemawright_core::tabular::Format;
use schemawright_sandbox::Sandbox;

const SHOP: &str = include_str!("../../../../examples/shop.json");
const EVERY_SETTING: &str = include_str!("../../../../tests/fixtures/format-1.tables.json");

/// Someone looking at one table.
struct User {
    sandbox: Sandbox,
    view: View,
}

impl User {
    fn new(project: &str, table: &str) -> Self {
        let sandbox = Sandbox::new(project).unwrap();
        let table = sandbox.tables().iter().find(|it| it.name == table).unwrap().full_name().into();
        Self {
            sandbox,
            view: View { table, shows_deleted: false, language: "en".to_owned(), user: "ada".to_owned(), offset: 0 },
        }
    }

    fn open(&mut self, table: &str, store: Store) -> &mut Self {
        self.view.table =
            self.sandbox.tables().iter().find(|it| it.name == table && it.store == store).unwrap().full_name().into();
        self
    }

    fn answer(&mut self, action: &Action) -> Answer {
        self.sandbox.perform(&self.view, action, &[]).unwrap()
    }

    fn act(&mut self, action: &Action) -> String {
        said(self.answer(action).effect)
    }

    fn row(&mut self, index: usize) -> Row {
        self.answer(&Action::Read).page.row(index).unwrap()
    }

    /// These columns of every row.
    fn rows(&mut self, columns: &str) -> String {
        let page = self.answer(&Action::Read).page;
        let line = |row: Row| {
            columns.split(' ').map(|name| row[name].clone().unwrap_or("-".to_owned())).collect::<Vec<_>>().join("|")
        };
        (0..).map_while(|index| page.row(index)).map(line).collect::<Vec<_>>().join(" ")
    }

    fn write(&mut self, write: Write) -> String {
        self.act(&Action::Write(vec![write]))
    }

    fn insert(&mut self, values: &str) -> String {
        self.write(Write::Insert(row(values)))
    }

    fn update(&mut self, index: usize, values: &str) -> String {
        let write = Write::Update { row: self.row(index), changes: row(values) };
        self.write(write)
    }

    fn sql(&mut self, sql: &str) -> String {
        self.act(&Action::Console(sql.to_owned()))
    }

    fn load(&mut self, bytes: impl Into<Vec<u8>>) -> String {
        let action = Action::Load(vec!["data".to_owned()], Format::default());
        said(self.sandbox.perform(&self.view, &action, &[bytes.into()]).unwrap().effect)
    }
}

/// From `a=1 b=2`.
fn row(values: &str) -> Row {
    values
        .split_whitespace()
        .filter_map(|it| it.split_once('='))
        .map(|(name, value)| (name.to_owned(), Some(value.to_owned())))
        .collect()
}

fn said(effect: Effect) -> String {
    match effect {
        Effect::None => String::new(),
        Effect::Done(sentence) | Effect::Refused(sentence) => sentence,
        Effect::Asks(question) => question.to_string(),
        Effect::Queried(sheet, _) => {
            sheet.rows.concat().into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>().join(" ")
        }
        Effect::Loaded(Loaded { report, notes }) => {
            let violations = report
                .violations
                .iter()
                .map(|it| format!("{} {} {}: {}", it.line, it.rule.name(), it.path, it.message));
            [report.summary()].into_iter().chain(violations).chain(notes).collect::<Vec<_>>().join("\n")
        }
    }
}
