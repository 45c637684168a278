//! The diagram of the whole project.

mod camera;
mod canvas;
mod editing;
mod export;
mod gestures;
mod minimap;
mod toolbar;

use std::cell::Cell;
use std::sync::Arc;

use futures::FutureExt;
use leptos::prelude::*;
use schemawright_core::diagram::{Detail, Diagram, Drawing, Filter, Outline, Point, Positions};
use schemawright_core::uses::Uses;
use schemawright_worker::{Arrange, give_way};
use schemawright_workspace::ModelId;

use self::camera::Camera;
use crate::browser::worker;
use crate::shell::{Page, Studio};
use crate::widgets::lazy::when_loaded;

/// The height that the controls take at the foot of the canvas.
const CONTROLS: f64 = 48.0;

thread_local! {
    /// Kept from one visit to the next.
    static DETAIL: Cell<Detail> = Cell::default();
}

/// What the parts of the page share.
#[derive(Clone, Copy)]
struct Board {
    studio: Studio,
    /// Of the whole project, with the id of each model.
    whole: Memo<(Diagram, Vec<ModelId>)>,
    filter: RwSignal<Filter>,
    /// Whether the layers of each staging model's warehouse are drawn.
    has_warehouses: RwSignal<bool>,
    /// Empty while the worker lays out a large one.
    drawing: Memo<Arc<Drawing>>,
    /// What to say in the place of an empty one.
    lack: Signal<String>,
    is_arranging: Signal<bool>,
    /// Those of a focus, which are not stored.
    passing: RwSignal<Positions>,
    /// The key of a box.
    selected: RwSignal<Option<String>>,
    camera: RwSignal<Camera>,
}

#[component]
pub fn DiagramPage() -> impl IntoView {
    let board = Board::new(Studio::get());
    // They list every box, and so get a task of their own.
    let controls = move || {
        when_loaded(give_way().map(Some), move |()| {
            view! { <toolbar::Controls board /> <minimap::Minimap board /> }.into_any()
        })
    };
    view! {
        <section class="pane diagram" aria-label="Diagram">
            <toolbar::Toolbar board />
            <div class="board">
                <canvas::Canvas board />
                <Show when=move || board.drawing.read().boxes.is_empty() fallback=controls>
                    <p class="empty-state">{board.lack}</p>
                </Show>
            </div>
        </section>
    }
}

impl Board {
    fn new(studio: Studio) -> Self {
        let workspace = studio.store.workspace;
        let source = Memo::new(move |_| (workspace.read().readable(), workspace.read().rules()));
        let has_warehouses = RwSignal::new(false);
        let whole = Memo::new(move |_| {
            let (models, settings) = &*source.read();
            let uses = Uses::new(models.iter().filter_map(|(_, it)| it.model.as_ref()).collect(), settings);
            let mut diagram = Diagram::of(&uses);
            if has_warehouses.get() {
                diagram.add_warehouses(&uses);
            }
            (diagram, models.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>())
        });
        let (filter, passing) =
            (RwSignal::new(Filter { detail: DETAIL.get(), ..Filter::default() }), RwSignal::new(Positions::default()));
        Effect::new(move || DETAIL.set(filter.read().detail));
        let positions = Memo::new(move |_| {
            if filter.read().focus.is_some() { passing.get() } else { workspace.read().settings().diagram.clone() }
        });
        let shown = Memo::new(move |_| whole.read().0.filtered(&filter.read()));
        let outline = Memo::new(move |_| Outline::of(&shown.read(), &positions.read()));
        let arranged = worker::derive(move || Some(outline.get()).filter(|it| !it.is_quick()).map(Arrange));
        let drawing = Memo::new(move |_| {
            let boxes = match (&*outline.read(), &*arranged.read()) {
                (outline, _) if outline.is_quick() => outline.boxes(),
                (outline, Some(Ok((asked, boxes)))) if asked == outline => boxes.clone(),
                _ => return Arc::default(),
            };
            Arc::new(shown.get().drawn_in(boxes))
        });
        let lack = Signal::derive(move || match arranged.get() {
            _ if outline.read().is_quick() => {
                "There is nothing to draw. Start a table, or paste or drop a SQL script.".to_owned()
            }
            Some(Err(why)) => why,
            _ => "Arranging…".to_owned(),
        });
        Self {
            studio,
            whole,
            filter,
            has_warehouses,
            drawing,
            lack,
            is_arranging: Signal::derive(move || !outline.read().is_quick() && drawing.read().boxes.is_empty()),
            passing,
            selected: RwSignal::new(None),
            camera: RwSignal::new(Camera::default()),
        }
    }

    fn selection(self) -> Option<usize> {
        let key = self.selected.get()?;
        self.drawing.read().diagram.nodes.iter().position(|node| node.key == key)
    }

    fn select(self, node: Option<usize>) {
        self.selected
            .set(node.and_then(|node| Some(self.drawing.read_untracked().diagram.nodes.get(node)?.key.clone())));
    }

    fn id(self, node: usize) -> ModelId {
        self.whole.read_untracked().1[self.drawing.read_untracked().diagram.nodes[node].model].clone()
    }

    fn open(self, node: usize) {
        self.studio.go(Page::Model(self.id(node)));
    }

    fn fit(self) {
        let bounds = self.drawing.read_untracked().bounds();
        self.camera.update(|camera| camera.fit(bounds, CONTROLS));
    }

    /// The stored positions, with one for each box that lacks it, so that no other moves when one does.
    fn pinned(self) -> Positions {
        let mut positions = self.studio.store.workspace.read_untracked().settings().diagram.clone();
        let drawing = self.drawing.get_untracked();
        for (node, at) in drawing.diagram.nodes.iter().zip(&drawing.boxes) {
            if self.filter.read_untracked().focus.is_some() || positions.get(&node.key).is_none() {
                positions.set(&node.key, [at.x, at.y]);
            }
        }
        positions
    }

    /// Moves in a row with the same `burst` are one undo step.
    fn put(self, node: usize, at: Point, burst: Option<String>) {
        let mut positions = self.pinned();
        positions.set(&self.drawing.read_untracked().diagram.nodes[node].key, at);
        self.keep(positions, burst);
    }

    fn keep(self, positions: Positions, burst: Option<String>) {
        if self.filter.read_untracked().focus.is_some() {
            self.passing.set(positions);
        } else {
            self.studio.store.configure(burst, |settings| settings.diagram = positions);
        }
    }
}
