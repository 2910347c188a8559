import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { type Mistake, start } from "./server.js";

interface Report {
  success: boolean;
  contracts: { cases: { name: string; status: string }[] }[];
}

const CAUGHT_BY: Record<Mistake, string[]> = {
  none: [],
  "optional PKCE": ["a request without a challenge is refused"],
  "loose redirect URIs": ["an inexact redirect URI is refused"],
  "reusable codes": ["a code works only once"],
  "ignored revocation": ["a revoked refresh token is refused"],
  "implicit grant": ["the implicit grant is refused"],
  "password grant": ["the password grant is refused"],
};

function verify(url: string): Promise<string> {
  const command = ["verify", "--provider-url", url, "--output", "json", "oauth.yaml"];
  return new Promise((resolve) => {
    execFile(`${process.env.BIN_DIR}/contract-cli`, command, { env: {} }, (_, out) => resolve(out));
  });
}

for (const [mistake, expected] of Object.entries(CAUGHT_BY)) {
  test(`the server's mistake: ${mistake}`, async () => {
    const { url, server } = await start(mistake as Mistake);
    const output = await verify(url);
    server.close();
    const report: Report = JSON.parse(output);
    const unmet = report.contracts[0].cases.filter(({ status }) => status !== "passed");
    assert.deepEqual(unmet.map(({ name }) => name.replace("oauth21 v1: ", "")), expected, output);
    assert.equal(report.success, expected.length === 0);
    assert.doesNotMatch(output, /a-secret-for-tests|given-away/);
  });
}
