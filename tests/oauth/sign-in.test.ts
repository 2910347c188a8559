import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import Provider from "oidc-provider";

const ACCOUNTS: Record<string, object> = {
  operator: { email: "operator@example.org", email_verified: true, groups: ["platform"] },
  developer: { email: "developer@example.org", email_verified: true },
  unverified: { email: "unverified@example.org", email_verified: false },
  outsider: { email: "outsider@example.net", email_verified: true },
};

const server = createServer().listen(0, "127.0.0.1");
const folder = mkdtempSync(`${tmpdir()}/sign-in-`);
let [broker, accountId, stop] = ["", "", () => true];

before(async () => {
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const flags = `--port 0 --log-level error --oidc-issuer ${issuer} --oidc-client-id broker
    --oidc-grant read=email:*@example.org --oidc-grant admin=groups:platform`;
  const env = { CONTRACT_BROKER_OIDC_CLIENT_SECRET: "a secret: for tests" };
  const child = spawn(`${process.env.BIN_DIR}/contract-broker`, flags.split(/\s+/), { cwd: folder, env });
  stop = () => child.kill("SIGKILL");
  broker = /http:\S+/.exec(String(await once(child.stdout, "data")))?.[0] ?? "";
  const client = { client_id: "broker", client_secret: env.CONTRACT_BROKER_OIDC_CLIENT_SECRET };
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${broker}/ui/sign-in/callback`] }],
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, ...ACCOUNTS[id] }) }),
  });
  provider.use(async (context, next) => {
    if (!context.path.startsWith("/interaction/")) return next();
    // Stands in for the pages on which a user signs in and consents.
    const grant = new provider.Grant({ accountId, clientId: "broker" });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  });
  server.on("request", provider.callback());
});

after(() => {
  stop();
  server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

/** Follows redirects with a cookie jar, as a browser does, and ends at who the broker says it is. */
async function signIn(account: string, alter = (url: string) => url): Promise<Response> {
  accountId = account;
  const jar = new Map<string, string>();
  let url = `${broker}/ui/sign-in/oidc?next=/api/caller`;
  for (;;) {
    const cookie = [...jar.values()].join("; ");
    const response = await fetch(alter(url), { redirect: "manual", headers: { cookie } });
    for (const line of response.headers.getSetCookie()) jar.set(line.split("=")[0], line.split(";")[0]);
    const location = response.headers.get("location");
    if (!location) return response;
    url = new URL(location, url).href;
  }
}

test("claims give roles", async () => {
  for (const [account, role] of [["operator", "admin"], ["developer", "read"]]) {
    const caller = (await (await signIn(account)).json()) as { name: string; role: string };
    assert.deepEqual([caller.name, caller.role], [`${account}@example.org`, role]);
  }
});

test("someone without a grant, or with an unverified address, is refused", async () => {
  for (const account of ["outsider", "unverified"]) assert.equal((await signIn(account)).status, 403);
});

test("an answer to another sign-in is refused", async () => {
  const changing = (key: string) => (url: string) => url.replace(`${key}=`, `${key}=other`);
  assert.equal((await signIn("operator", changing("state"))).status, 403);
  assert.equal((await signIn("operator", changing("nonce"))).ok, false);
});
