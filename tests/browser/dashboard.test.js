// Every journey goes through a proxy that serves the broker under a path prefix.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import axe from "axe-core";
import { startBroker, startBrowser, startProxy, startReceiver } from "./harness.js";
import { ODD, deliveries, oddities, registry, shop } from "./story.js";

const receiver = await startReceiver();
const broker = await startBroker("--webhook-allow-host", receiver.host, "--webhook-retry-schedule", "600");
const [base, browser] = [await startProxy(broker), await startBrowser()];
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
context.setDefaultTimeout(10_000);
const page = await context.newPage();
after(() => Promise.all([browser.close(), broker.stop()]));

/** @type {string[]} */
const complaints = [];
context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
context.on("weberror", (error) => complaints.push(String(error.error())));
context.on("dialog", (dialog) => complaints.push(`a script ran: ${dialog.message()}`) && dialog.dismiss());
context.on("request", (request) => request.url().startsWith(base) || complaints.push(`fetched ${request.url()}`));
afterEach(() => assert.deepEqual(complaints.splice(0), []));

/** @param {string} name */
const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
/** @param {string} name */
const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {string} selector @param {string} hasText */
const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** Reloads until the broker's background work shows. @param {string} selector @param {string} hasText */
async function soonSees(selector, hasText) {
  for (let tries = 0; tries < 100 && !(await page.locator(selector, { hasText }).count()); tries++) {
    await page.waitForTimeout(100);
    await page.reload();
  }
  await sees(selector, hasText);
}

async function checkAccessibility(rules = /** @type {string[] | undefined} */ (undefined)) {
  const options = JSON.stringify({ resultTypes: ["violations"], runOnly: rules });
  const results = /** @type {axe.AxeResults} */ (await page.evaluate(`globalThis.axe ?? (() => {${axe.source}})(); axe.run(${options})`));
  const serious = results.violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), [], page.url());
}

test("an empty broker shows three commands, which can be copied", async () => {
  await page.goto(`${base}/`);
  assert.equal(await page.locator(".command").count(), 3);
  await press("Copy");
  await sees("button", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, `contract-cli publish --consumer-app-version 1 --branch main --broker-base-url ${base}`);
  await checkAccessibility();
});

test("a page that is kept open follows the broker", async () => {
  await shop(broker);
  await registry(broker);
  await deliveries(broker, receiver.host);
  await oddities(broker);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await sees("h2", "Needs attention");
});

test("a blocked main branch leads to the value that broke it", async () => {
  await page.goto(`${base}/ui?attention=all`);
  await page.locator(".attention li", { hasText: "orders 2.8.0 cannot go to production" }).getByText("See why").click();
  await sees(".verdict", "No: orders 2.8.0 cannot go to production");
  await sees(".command", "contract-cli verify");
  await follow("Result");
  await sees("pre.after", "1250");
  await sees("pre.before", "'12.50'");
  await follow("Contract");
  await sees("summary", "GET /records/42 → 200");
});

test("the gate can be asked with the keyboard alone", async () => {
  await page.goto(`${base}/ui/can-i-deploy`);
  for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  for (const text of ["storefront", "4.2.0", "production"]) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await sees(".verdict", "Yes: storefront 4.2.0 can go to production");
  await sees(".command", "record-deployment --pacticipant storefront --version 4.2.0");
  await follow("Decision");
  await sees(".verdict", "storefront 4.2.0 to test");
});

test("integrations are searched and filtered, and contracts compared", async () => {
  await page.goto(`${base}/ui?state=passing`);
  await page.getByRole("searchbox").fill("STOREFRONT");
  await page.keyboard.press("Enter");
  await page.waitForURL(/state=passing&q=STOREFRONT/);
  assert.equal(await page.locator("#integrations tbody tr").count(), 3);
  await follow("Matrix");
  await follow("4.3.0-prices");
  await follow("What changed");
  await sees(".change", "response.body.total");
  await page.getByLabel("To version").fill("4.1.0");
  await press("Compare");
  await sees(".empty", "expect the same");
});

test("the network narrows to one application's neighbours", async () => {
  await page.goto(`${base}/ui/network`);
  await page.locator(".node", { hasText: "payments" }).click();
  await page.waitForURL(/focus=payments/);
  assert.deepEqual((await page.locator(".node text").allTextContents()).sort(), ["backoffice", "orders", "payments"]);
});

test("the registry shows users, witnesses and what a client resolves to", async () => {
  await page.goto(`${base}/ui/registry`);
  await follow("action.swap-recipe.v2");
  assert.match(await page.locator("tr", { hasText: "saving.currency" }).innerText(), /smart-cart-web/);
  await follow("Compare with v1");
  await sees(".verdict", "Breaking");
  await sees("details.entry pre", '"from"');
  await follow("Try a client");
  await page.getByLabel("Surface").selectOption("smart-cart-agent");
  await page.getByLabel("Platform").fill("ios");
  await page.getByLabel("Version").fill("5.0.3");
  await press("Resolve");
  await sees(".verdict", "smart-cart-agent.ios.v1");
  await follow("Deprecations");
  await soonSees("td", "1 in 30 days");
});

test("odd names stay text, and their links work", async () => {
  await page.goto(`${base}/ui/applications`);
  await follow(ODD);
  assert.equal(await page.locator("h1").innerText(), ODD);
  await page.locator("#versions tr", { hasText: ODD }).getByText("Check").click();
  await page.getByLabel("Environment").selectOption("staging");
  await press("Ask");
  await sees(".verdict", `No: ${ODD} ${ODD} cannot go to staging`);
  await follow("Result");
  assert.deepEqual(await page.locator(".change pre").allInnerTexts(), [ODD, ODD]);
  await follow("Contract");
  await sees("pre", JSON.stringify(ODD));
});

/** One page of each sort, which the next test finds. @type {Map<string, string>} */
const samples = new Map();

test("no link is broken, or leaves the prefix", async () => {
  const [urls, sizes] = [new Set([`${base}/ui`]), new Map()];
  for (const url of urls) {
    assert.ok(url.startsWith(`${base}/`), url);
    const answer = await fetch(url, { headers: { accept: "text/html" }, redirect: "manual" });
    const text = await answer.text();
    assert.equal(answer.status, 200, url);
    if (!answer.headers.get("content-type")?.includes("html")) continue;
    assert.doesNotMatch(text, /<script>|\sstyle=/, url);
    for (const [, link] of text.matchAll(/\s(?:href|src)="([^"]+)/g)) {
      urls.add(new URL(link.replaceAll("&#38;", "&"), url).href.split("#")[0]);
    }
    // The fullest page of a sort has the most to go wrong.
    const [{ pathname }, size] = [new URL(url), new Set(text.match(/class="[^"]*"/g)).size];
    if (size > (sizes.get(pathname) ?? 0)) {
      sizes.set(pathname, size);
      samples.set(pathname, url);
    }
  }
  assert.ok(samples.size >= 20, [...samples.keys()].join(" "));
});

test("every sort of page is accessible, also in the dark and on a phone", async () => {
  for (const url of samples.values()) {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.emulateMedia({ colorScheme: "light" });
    await page.goto(url);
    await checkAccessibility();
    await page.setViewportSize({ width: 375, height: 700 });
    await page.emulateMedia({ colorScheme: "dark" });
    await checkAccessibility(["color-contrast", "scrollable-region-focusable"]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, url);
  }
});

test("failed deliveries show their logs, and can be sent again", async () => {
  await page.goto(`${base}/ui`);
  await soonSees(".attention", "See the log");
  await follow("See the log");
  await sees("pre", "<script>alert(1)</script>");
  await page.goto(`${base}/ui/deliveries/statuses`);
  await soonSees(".mark", "Not sent");
  receiver.isMended = true;
  await press("Retry now");
  await soonSees(".mark.good", "Sent");
  await follow("Webhooks");
  await page.locator("tr", { hasText: /Retrying|Failed/ }).first().getByText("Log").click();
  await press("Send again");
  await soonSees("h1", "Delivered");
});
