// A broker, the servers around it, and a browser. All of them listen on loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const BIN_DIR = process.env.BIN_DIR ?? "";
export const PREFIX = "/tools/contracts";

/** @typedef {Awaited<ReturnType<typeof startBroker>>} Broker */

/** @param {string[]} flags */
export async function startBroker(...flags) {
  const folder = mkdtempSync(join(tmpdir(), "dashboard-"));
  const options = ["--port", "0", "--database", join(folder, "broker.db"), ...flags];
  const server = spawn(join(BIN_DIR, "contract-broker"), options, { env: {}, stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(createInterface(server.stdout), "line");
  const url = String(line).slice(String(line).indexOf("http"));
  return {
    url,
    folder,
    /** @param {string} method @param {string} target @param {unknown} [body] */
    async send(method, target, body) {
      const headers = { "content-type": "application/json", accept: "application/json" };
      const answer = await fetch(new URL(target, url), { method, headers, body: JSON.stringify(body) });
      const text = await answer.text();
      if (!answer.ok) throw new Error(`${method} ${target}: ${text}`);
      return JSON.parse(text || "null");
    },
    /** @param {string[]} words */
    cli(...words) {
      const env = { PACT_BROKER_BASE_URL: url };
      execFileSync(join(BIN_DIR, "contract-cli"), words, { cwd: folder, env, stdio: "pipe" });
    },
    async stop() {
      server.kill("SIGKILL");
      await once(server, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}

/** @param {http.RequestListener} listener */
async function serve(listener) {
  const server = http.createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** Serves the broker under PREFIX, and nothing outside it. @param {Broker} broker */
export async function startProxy(broker) {
  const host = await serve((request, response) => {
    if (!request.url?.startsWith(`${PREFIX}/`)) return response.writeHead(404).end();
    const headers = { ...request.headers, "x-forwarded-prefix": PREFIX };
    const options = { method: request.method, headers, path: request.url.slice(PREFIX.length) };
    const onward = http.request(broker.url, options, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    return request.pipe(onward.on("error", () => response.writeHead(502).end()));
  });
  return `http://${host}${PREFIX}`;
}

/** Stands in for a CI server and a code host, and refuses everything until it is mended. */
export async function startReceiver() {
  const receiver = { host: "", isMended: false };
  receiver.host = await serve((_, response) => {
    response.writeHead(receiver.isMended ? 200 : 422).end("<script>alert(1)</script>");
  });
  return receiver;
}

export function startBrowser() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}
