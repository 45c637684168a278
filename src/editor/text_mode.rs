//! The model as text. CodeMirror loads on first use; problems and completions come from the worker.

use icondata_lu::{LuCopy, LuDownload, LuWandSparkles};
use js_sys::Promise;
use leptos::html::Div;
use leptos::prelude::*;
use schemawright_core::text;
use schemawright_worker::Complete;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::Editing;
use crate::browser::task::spawn_owned;
use crate::browser::worker;
use crate::shell::download_model;
use crate::widgets::{Icon, Notice, Tone, copy_and_say, toast};

#[wasm_bindgen(inline_js = "export const load = () => import(new URL('text-editor.js', document.baseURI));")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn load() -> Result<JsValue, JsValue>;
}

// The other side is web/text-editor.ts.
#[wasm_bindgen]
extern "C" {
    type Module;
    #[wasm_bindgen(method)]
    fn create(this: &Module, parent: &JsValue, on_change: JsValue, on_repair: JsValue, complete: JsValue)
    -> TextEditor;

    #[derive(Clone)]
    type TextEditor;
    #[wasm_bindgen(method, js_name = setText)]
    fn set_text(this: &TextEditor, text: &str);
    #[wasm_bindgen(method, js_name = setProblems)]
    fn set_problems(this: &TextEditor, json: &str);
    #[wasm_bindgen(method)]
    fn reveal(this: &TextEditor, from: usize, to: usize);
    #[wasm_bindgen(method)]
    fn destroy(this: &TextEditor);
}

#[component]
pub fn TextMode(editing: Editing) -> impl IntoView {
    let host = NodeRef::<Div>::new();
    let (editor, has_failed) = (RwSignal::new_local(None::<TextEditor>), RwSignal::new(false));
    spawn_owned(async move {
        let module = load().await;
        schemawright_worker::give_way().await;
        match (module, host.get_untracked()) {
            (Ok(module), Some(host)) => editor.set(Some(create(&module.unchecked_into(), &host, editing))),
            _ => has_failed.set(true),
        }
    });
    on_cleanup(move || drop(editor.try_get_untracked().flatten().inspect(TextEditor::destroy)));
    Effect::new(move || {
        if let Some(editor) = editor.get() {
            show(&editor, editing);
        }
    });

    let format = move |_| match text::format(editing.version.get().text()) {
        Some(formatted) => editing.set_text(&formatted, None),
        None => toast("Fix the syntax errors first."),
    };
    view! {
        <div class="toolbar">
            <button on:click=format>
                <Icon icon=LuWandSparkles />
                "Format"
            </button>
            <button on:click=move |_| copy_and_say(editing.version.get().text().to_string())>
                <Icon icon=LuCopy />
                "Copy"
            </button>
            <button on:click=move |_| download_model(editing.studio, &editing.id())>
                <Icon icon=LuDownload />
                "Download"
            </button>
            <span class="spacer"></span>
            <span class="hint">"Ctrl Space completes keys and types"</span>
        </div>
        <Show when=move || has_failed.get()>
            <Notice tone=Tone::Error>
                <p>"The text editor could not be loaded. Your draft is kept; reload the page to try again."</p>
            </Notice>
        </Show>
        <div class="text-editor" node_ref=host></div>
    }
}

fn create(module: &Module, host: &JsValue, editing: Editing) -> TextEditor {
    let on_change =
        Closure::<dyn Fn(String)>::new(move |text: String| editing.set_text(&text, Some("text".to_owned())));
    let on_repair = Closure::<dyn Fn(usize)>::new(move |index| editing.repair(index).unwrap_or_default());
    let complete = Closure::<dyn Fn(String) -> Promise>::new(|before_cursor| {
        future_to_promise(async {
            let completions = worker::run(Complete { before_cursor }).await.unwrap_or_default();
            Ok(serde_json::to_string(&completions).unwrap_or_default().into())
        })
    });
    module.create(host, on_change.into_js_value(), on_repair.into_js_value(), complete.into_js_value())
}

/// Brings the editor up to date with the model.
fn show(editor: &TextEditor, editing: Editing) {
    let text = editing.version.get().text().clone();
    editor.set_text(&text);
    if let Some(checked) = editing.fresh_check() {
        editor.set_problems(
            &serde_json::to_string(&checked.problems[..checked.problems.len().min(500)]).unwrap_or_default(),
        );
    }
    if let Some(target) = editing.reveal.get() {
        editing.reveal.set(None);
        let span = target.span.or_else(|| text::span_utf16(&text, target.path)).unwrap_or_default();
        editor.reveal(span.start, span.end);
    }
}
