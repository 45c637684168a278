import init from "./schemawright-studio.js";

init().catch((error) => {
  document.body.textContent = `Schemawright could not start: ${error.message}. Your stored work is untouched.`;
});
