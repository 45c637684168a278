// erd-editor, from its self-contained bundle. It is given the SQL, and its automatic placement is not asked for.

import "../../node_modules/@dineug/erd-editor/dist/erd-editor.umd.js";

/** @typedef {HTMLElement & {setSchemaSQL: (sql: string) => void, clear: () => void, value: string}} Editor */

/** @type {() => (file: File) => Promise<() => number[]>} */
export function prepare() {
  const editor = /** @type {Editor} */ (document.createElement("erd-editor"));
  editor.style.cssText = "display: block; height: 100vh";
  document.body.append(editor);
  return async (file) => {
    editor.setSchemaSQL(await file.text());
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return () => {
      const { doc } = JSON.parse(editor.value);
      editor.clear();
      return [doc.tableIds.length, doc.relationshipIds.length];
    };
  };
}
