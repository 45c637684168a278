//! Where the user is, kept in the query string so that reload and Back work on any static host.

use leptos::prelude::*;
use schemawright_core::model::{Identity, Kind};
use schemawright_core::project::Folder;
use schemawright_workspace::{ModelId, Workspace};
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::{MouseEvent, UrlSearchParams};

use super::Studio;
use crate::editor::Mode;
use crate::overview::Overview;

const SHARED: &str = "#model=";

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Page {
    #[default]
    Welcome,
    Folder(Folder),
    /// All models of a kind that is not filed in folders.
    List(Kind),
    Model(ModelId),
    Overview(Overview),
}

#[derive(Default)]
pub struct Route {
    pub project: Option<String>,
    pub page: Page,
    pub mode: Mode,
}

impl Page {
    /// The page that lists a model.
    pub fn around(identity: &Identity) -> Self {
        identity.folder().map_or(Self::List(identity.kind()), Self::Folder)
    }

    pub fn exists_in(&self, workspace: &Workspace) -> bool {
        match self {
            Self::Welcome | Self::Overview(_) => true,
            Self::List(kind) => *kind != Kind::Payload,
            Self::Folder(folder) => workspace.folders().contains(folder),
            Self::Model(id) => workspace.current(id).is_some(),
        }
    }
}

impl Route {
    pub fn current() -> Self {
        let query =
            window().location().search().and_then(|search| UrlSearchParams::new_with_str(&search)).unwrap_throw();
        let folder = query.get("device").map(|device_type| Folder { device_type, message_type: query.get("message") });
        let page = query
            .get("model")
            .map(|id| Page::Model(ModelId(id)))
            .or(folder.map(Page::Folder))
            .or(query.get("list").and_then(|kind| kind.parse().ok()).map(Page::List))
            .or(query.get("show").and_then(|it| it.parse().ok()).map(Page::Overview));
        let mode = if query.get("view").as_deref() == Some("text") { Mode::Text } else { Mode::Form };
        Self { project: query.get("project"), page: page.unwrap_or_default(), mode }
    }

    /// What the address holds of a shared model. It is in the fragment, which no server is sent.
    pub fn shared() -> Option<String> {
        Some(window().location().hash().ok()?.strip_prefix(SHARED)?.to_owned())
    }

    pub fn sharing(packed: &str) -> String {
        let location = window().location();
        [location.origin(), location.pathname()]
            .into_iter()
            .flatten()
            .chain([SHARED, packed].map(str::to_owned))
            .collect()
    }

    pub fn push_address(&self) {
        window()
            .history()
            .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&self.address())))
            .ok();
    }

    pub fn replace_address(&self) {
        window()
            .history()
            .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&self.address())))
            .ok();
    }

    fn address(&self) -> String {
        let page = match &self.page {
            Page::Welcome => vec![],
            Page::List(kind) => vec![("list", Some(kind.into()))],
            Page::Overview(overview) => vec![("show", Some(overview.into()))],
            Page::Folder(folder) => {
                vec![("device", Some(&*folder.device_type)), ("message", folder.message_type.as_deref())]
            }
            Page::Model(id) => vec![("model", Some(&*id.0)), ("view", (self.mode == Mode::Text).then_some("text"))],
        };
        let query = UrlSearchParams::new().unwrap_throw();
        for (key, value) in [("project", self.project.as_deref())].into_iter().chain(page) {
            value.inspect(|value| query.set(key, value));
        }
        format!("?{}", query.to_string())
    }
}

/// A real link, so that it can be opened in another tab.
#[component]
pub fn Link(to: Page, children: Children) -> impl IntoView {
    let studio = Studio::get();
    let to = StoredValue::new(to);
    let follow = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            studio.go(to.get_value());
        }
    };
    view! {
        <a
            href=move || studio.route(to.get_value()).map(|route| route.address())
            aria-current=move || (*studio.page.read() == *to.read_value()).then_some("page")
            on:click=follow
        >
            {children()}
        </a>
    }
}
