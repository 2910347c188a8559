// A consumer's test, which writes its pact. Arguments: CONSUMER PROVIDER FOLDER.
import assert from "node:assert/strict";
import { test } from "node:test";

import { MatchersV3, PactV4 } from "@pact-foundation/pact";

const [consumer, provider, dir] = process.argv.slice(2);

await test("the shop shows an order's total", () =>
  new PactV4({ consumer, provider, dir, logLevel: "error" })
    .addInteraction()
    .given("an order exists")
    .uponReceiving("a request for an order")
    .withRequest("GET", "/orders/7")
    .willRespondWith(200, (response) => response.jsonBody({ total: MatchersV3.integer(1200) }))
    .executeTest(async (server) => {
      const response = await fetch(`${server.url}/orders/7`);
      assert.deepEqual(await response.json(), { total: 1200 });
    }));
