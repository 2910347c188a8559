// Takes the pictures in docs/images. Usage: BIN_DIR=target/debug CHROMIUM=/usr/bin/chromium node tests/browser/screenshots.js

import { fileURLToPath } from "node:url";
import { startBroker, startBrowser } from "./harness.js";
import { shop } from "./story.js";

const [broker, browser] = [await startBroker(), await startBrowser()];
await shop(broker);
const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
const question = "application=orders&version=2.8.0&environment=production";
for (const [name, path] of [["overview", "/ui"], ["can-i-deploy", `/ui/can-i-deploy?${question}`]]) {
  await page.goto(broker.url + path);
  await page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
}
await Promise.all([browser.close(), broker.stop()]);
