const binary = ["database", "workbook"].find((name) => self.name === name) ?? "worker";
importScripts(`${binary}.js`);
// The page hears of an error, and starts a new worker; it would not hear of a rejected promise.
addEventListener("unhandledrejection", (event) => reportError(event.reason));
wasm_bindgen({ module_or_path: `${binary}_bg.wasm` });
