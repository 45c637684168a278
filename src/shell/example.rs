//! The example project, with rows in its sandbox.

use leptos::prelude::*;
use schemawright_core::model::Kind;
use schemawright_core::table::sandbox::{Action, View};
use schemawright_core::tabular::Format;
use schemawright_worker::Errand;
use schemawright_workspace::{DEFAULT_NAME, Workspace};

use super::{Studio, ours};
use crate::browser::{self, files};
use crate::widgets::toast;

const PROJECT: &str = include_str!("../../examples/plant.json");
const ROWS: &str = include_str!("../../examples/plant.sql");

/// It gets a project of its own, so that its rows never meet a user's tables.
pub async fn open(studio: Studio) -> Option<()> {
    let store = studio.store;
    let is_unused = |it: &Workspace| it.is_empty() && it.name() == DEFAULT_NAME;
    if !is_unused(&store.workspace.read_untracked()) {
        studio.switch_to(browser::unique_id()).await?;
    }
    ours(studio, PROJECT).await?;
    let table = store.workspace.read_untracked().entries().into_iter().find(|it| it.identity.kind() == Kind::Table)?;
    let view =
        View { table: table.identity, shows_deleted: false, language: String::new(), user: String::new(), offset: 0 };
    let load = || {
        Some(Errand::Perform(Box::new((view.clone(), Action::Load(vec!["plant.sql".to_owned()], Format::default())))))
    };
    store.use_sandbox(None, load, &[files::from_text("", ROWS)]).await.map_err(toast).ok().map(drop)
}
