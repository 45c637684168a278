// Trunk's hook after a build. Trunk runs the hooks of one stage side by side, and these two must take turns.

import { writeServiceWorker } from "./offline.mjs";
import { split } from "./split.mjs";

const { SCHEMAWRIGHT_SPLIT, CARGO_TARGET_DIR = "target", TRUNK_STAGING_DIR: site = "" } = process.env;

if (SCHEMAWRIGHT_SPLIT) split(site, CARGO_TARGET_DIR);
await writeServiceWorker(site);
