import { keepOffline } from "./offline.js";
import init from "./schemawright-studio.js";

// Even a page that cannot start must look for the release that mends it.
init()
  .catch((error) => {
    document.body.textContent = `Schemawright could not start: ${error.message}. Your stored work is untouched.`;
  })
  .then(keepOffline);
