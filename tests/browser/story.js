// The history of a shop, with something in every state.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {import("./harness.js").Broker} Broker */

/** Text that a careless page would run, or a careless link would mangle. */
export const ODD = `<script>alert("x")</script> a/b+c 100%25 'q' &amp; #? 注文`;

const segment = encodeURIComponent;
/** @param {string} application */
const home = (application) => `/pacticipants/${segment(application)}`;

/** @param {string} consumer @param {string} provider @param {unknown} total */
function pact(consumer, provider, total) {
  const read = {
    description: `a request for one of the ${provider}`,
    providerStates: [{ name: "record 42 exists" }],
    request: { method: "GET", path: "/records/42", headers: { Accept: "application/json" } },
    response: {
      status: 200,
      headers: { "Content-Type": "application/json" },
      body: { id: 42, owner: consumer, total, lines: [{ sku: "oat-milk", quantity: 2 }] },
      matchingRules: { body: { "$.id": { matchers: [{ match: "integer" }] } } },
    },
  };
  const missing = {
    description: "a request for an unknown record",
    request: { method: "GET", path: "/records/0" },
    response: { status: 404 },
  };
  const metadata = { pactSpecification: { version: "3.0.0" } };
  return { consumer: { name: consumer }, provider: { name: provider }, interactions: [read, missing], metadata };
}

/** @param {Broker} broker */
function steps(broker) {
  return {
    /** @param {string} consumer @param {string} version @param {string[]} providers @param {unknown} total */
    publish(consumer, version, providers, total = 1250, branch = "main") {
      const contracts = providers.map((providerName) => {
        const content = Buffer.from(JSON.stringify(pact(consumer, providerName, total))).toString("base64");
        return { providerName, content };
      });
      const body = { pacticipantName: consumer, pacticipantVersionNumber: version, branch, contracts };
      return broker.send("POST", "/contracts/publish", body);
    },
    /** @param {[string, string]} provider @param {[string, string]} consumer @param {object} [mismatch] */
    async verify([provider, version], [consumer, consumerVersion], mismatch) {
      await broker.send("PUT", `${home(provider)}/branches/main/versions/${segment(version)}`, {});
      const path = `/pacts/provider/${segment(provider)}/consumer/${segment(consumer)}`;
      const { _links, interactions } = await broker.send("GET", `${path}/version/${segment(consumerVersion)}`);
      const success = !mismatch;
      const testResults = [{ interactionId: interactions[0]._id, success, mismatches: mismatch && [mismatch] }];
      const body = { success, providerApplicationVersion: version, testResults };
      await broker.send("POST", _links["pb:publish-verification-results"].href, body);
    },
    /** @param {string} application @param {string} version @param {string} environment */
    deploy(application, version, environment) {
      const path = `${home(application)}/versions/${segment(version)}/deployed-versions`;
      return broker.send("POST", `${path}/environment/${segment(environment)}`, {});
    },
  };
}

/** @param {Broker} broker */
export async function shop(broker) {
  const { publish, verify, deploy } = steps(broker);
  const uses = {
    storefront: ["orders", "catalog", "search"],
    "ios-app": ["orders", "catalog"],
    backoffice: ["orders", "payments"],
    orders: ["payments", "inventory"],
  };
  /** @type {Record<string, string>} */
  const live = {
    storefront: "4.1.0", "ios-app": "7.2.0", backoffice: "1.9.3", orders: "2.7.0",
    catalog: "3.0.4", search: "0.9.1", payments: "5.3.0", inventory: "1.2.2",
  };
  for (const [consumer, providers] of Object.entries(uses)) await publish(consumer, live[consumer], providers);
  for (const [consumer, providers] of Object.entries(uses)) {
    for (const provider of providers) await verify([provider, live[provider]], [consumer, live[consumer]]);
  }
  for (const environment of ["test", "production"]) {
    for (const [application, version] of Object.entries(live).reverse()) await deploy(application, version, environment);
  }

  // The next release of orders turns a number into text, which the app in the stores cannot read.
  await publish("orders", "2.8.0", uses.orders);
  await verify(["orders", "2.8.0"], ["storefront", "4.1.0"]);
  const description = "Expected '12.50' (String) to be the same type as 1250 (Integer)";
  await verify(["orders", "2.8.0"], ["ios-app", "7.2.0"], { attribute: "body", identifier: "$.total", description });
  await publish("storefront", "4.2.0", uses.storefront);
  await deploy("storefront", "4.2.0", "test");
  await publish("storefront", "4.3.0-prices", uses.storefront, { amount: 1250, currency: "EUR" }, "feat/prices");
}

/** @param {Broker} broker */
export async function registry(broker) {
  for (const [from, to] of [["schemas", "schemas"], ["profiles", "profiles"], ["examples/fixtures", "fixtures"]]) {
    cpSync(new URL(`../../${from}`, import.meta.url), join(broker.folder, to), { recursive: true });
  }
  /** @param {string} file @param {object} change */
  const edit = (file, change) => {
    const path = join(broker.folder, file);
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...change }));
  };
  const publish = () => broker.cli("publish", "--consumer-app-version", "1.4.0", "--branch", "main");
  publish();
  for (const name of ["smart-cart-agent.ios.v1", "smart-cart-agent.ios.v2", "smart-cart-agent.web.v3"]) {
    await broker.send("POST", "/api/registry/overrides", { name, reason: "its clients are out already" });
  }
  /** @param {number} days */
  const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const successor = "smart-cart-agent.ios.v2";
  edit("profiles/smart-cart-agent.ios.v1.json", { status: "deprecated", deprecated_at: day(-70), sunset: day(20), successor });
  edit("schemas/action.add.v1.json", { description: "A button that puts a product in the cart." });
  broker.cli("publish", "schemas", "profiles");
  await steps(broker).deploy("smart-cart-web", "1.4.0", "test");
  await broker.send("GET", "/api/resolve?surface=smart-cart-agent&platform=ios&version=5.0.0");
}

/** @param {Broker} broker @param {string} receiver */
export async function deliveries(broker, receiver) {
  await broker.send("PUT", "/api/secrets/github", { value: "a-made-up-token", hosts: [receiver] });
  const repository = { url: `http://${receiver}/shop/search`, kind: "github", secret: "github" };
  await broker.send("PUT", "/api/applications/search/repository", repository);
  await broker.send("PUT", "/api/applications/search/versions/0.9.1/commit", { sha: "5e".repeat(20) });
  const request = { method: "POST", url: `http://${receiver}/build` };
  await broker.send("POST", "/webhooks", { events: [{ name: "contract_published" }], request });
  await steps(broker).publish("backoffice", "1.9.4", ["orders", "payments"]);
}

/** @param {Broker} broker */
export async function oddities(broker) {
  const { publish, verify, deploy } = steps(broker);
  const provider = `${ODD} api`;
  await broker.send("POST", "/environments", { name: "staging", production: false });
  await publish(ODD, "1", [provider], 1);
  await publish(ODD, ODD, [provider], ODD, ODD);
  await verify([provider, ODD], [ODD, ODD], { attribute: "body", identifier: ODD, description: ODD, expected: ODD, actual: ODD });
  await deploy(provider, ODD, "staging");
}
