// CodeMirror for src/editor/text_mode.rs. It only draws: problems, fixes, completions and undo are the studio's.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
  completionKeymap,
  startCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, tags } from "@lezer/highlight";

interface Problem {
  diagnostic: { severity: "error" | "warning" | "hint"; message: string };
  span_utf16: { start: number; end: number };
  repair: { title: string } | null;
}

interface Completions {
  typed: number;
  options: { text: string; detail: string; is_key: boolean }[];
}

interface TextEditor {
  setText(text: string): void;
  setProblems(json: string): void;
  reveal(from: number, to: number): void;
  destroy(): void;
}

/** Marks a change that came from the studio, and so need not be reported to it. */
const fromStudio = Annotation.define<boolean>();

export function create(
  parent: HTMLElement,
  onChange: (text: string) => void,
  onRepair: (index: number) => void,
  complete: (beforeCursor: string) => Promise<string>,
): TextEditor {
  const view = new EditorView({
    parent,
    extensions: [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      search({ top: true }),
      autocompletion({ override: [(context) => completions(context, complete)], icons: false }),
      keymap.of([...closeBracketsKeymap, ...completionKeymap, ...defaultKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Model text", tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged && !update.transactions.some((transaction) => transaction.annotation(fromStudio))) {
          onChange(update.state.doc.toString());
        }
      }),
    ],
  });
  const within = (position: number): number => Math.min(position, view.state.doc.length);

  return {
    setText(text) {
      const changes = difference(view.state.doc.toString(), text);
      if (changes) {
        view.dispatch({ changes, annotations: fromStudio.of(true) });
      }
    },
    setProblems(json) {
      const diagnostics = (JSON.parse(json) as Problem[]).map(
        ({ diagnostic, span_utf16, repair }, index): Diagnostic => ({
          severity: diagnostic.severity,
          message: diagnostic.message,
          from: within(span_utf16.start),
          to: within(span_utf16.end),
          actions: repair ? [{ name: repair.title, apply: () => onRepair(index) }] : [],
        }),
      );
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    reveal(from, to) {
      view.dispatch({ selection: { anchor: within(from), head: within(to) }, scrollIntoView: true });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}

/** The one stretch in which two texts differ. Replacing only that leaves the cursor and the scrolling alone. */
function difference(old: string, text: string): { from: number; to: number; insert: string } | null {
  if (old === text) {
    return null;
  }
  const shortest = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && old[head] === text[head]) head++;
  while (tail < shortest - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

async function completions(
  context: CompletionContext,
  complete: (beforeCursor: string) => Promise<string>,
): Promise<CompletionResult | null> {
  const { typed, options } = JSON.parse(await complete(context.state.sliceDoc(0, context.pos))) as Completions;
  if (typed === 0 && !context.explicit) {
    return null;
  }
  return {
    from: context.pos - typed,
    options: options.map(({ text, detail, is_key }, index) => ({
      label: text,
      sortText: String(index).padStart(3),
      detail,
      apply(view, _, from, to) {
        // A word in quotes is replaced to its closing quote, and a key that has its colon keeps it.
        const after = view.state.sliceDoc(to, view.state.doc.lineAt(to).to);
        const rest = (view.state.sliceDoc(from, from + 1) === '"' && /^[\w-]*"/.exec(after)?.[0]) || "";
        const needsColon = is_key && !after.slice(rest.length).trimStart().startsWith(":");
        const insert = needsColon ? `${text}: ` : text;
        view.dispatch({ changes: { from, to: to + rest.length, insert }, selection: { anchor: from + insert.length } });
        if (needsColon) {
          startCompletion(view);
        }
      },
    })),
  };
}
