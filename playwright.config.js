import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/support/serve.js";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: { viewport: { width: 1440, height: 900 }, actionTimeout: 10_000 },
  projects: [
    { name: "chromium", use: { launchOptions } },
    {
      // Playwright is held at 1.64, since later ones send a command that Firefox 157 does not have.
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX || undefined },
      },
    },
  ],
});
