import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export type Mistake =
  | "none"
  | "optional PKCE"
  | "loose redirect URIs"
  | "reusable codes"
  | "ignored revocation"
  | "implicit grant"
  | "password grant";

const REDIRECT_URI = "https://app.invalid/callback";

function configure(issuer: string, mistake: Mistake): Provider {
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "web-app",
        client_secret: "a-secret-for-tests",
        token_endpoint_auth_method: "client_secret_post",
        redirect_uris: [REDIRECT_URI],
        grant_types: ["authorization_code", "refresh_token", "client_credentials"].concat(
          mistake === "password grant" ? ["password"] : [],
        ),
      },
    ],
    routes: { authorization: "/authorize", revocation: "/revoke" },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      revocation: { enabled: true },
    },
    pkce: { required: () => mistake !== "optional PKCE" },
    issueRefreshToken: () => true,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  });
  if (mistake === "loose redirect URIs") {
    provider.Client.prototype.redirectUriAllowed = (uri: string) => uri.startsWith(REDIRECT_URI);
  } else if (mistake === "reusable codes") {
    provider.AuthorizationCode.prototype.consume = () => Promise.resolve();
  } else if (mistake === "password grant") {
    provider.registerGrantType("password", (context) => {
      context.status = 400;
      context.body = { error: "invalid_grant" };
      return Promise.resolve();
    });
  }
  provider.use(async (context, next) => {
    if (context.path.startsWith("/interaction/")) {
      // Stands in for the pages on which a user signs in and consents.
      const grant = new provider.Grant({ accountId: "tester", clientId: "web-app" });
      grant.addOIDCScope("openid");
      const result = { login: { accountId: "tester" }, consent: { grantId: await grant.save() } };
      context.redirect(await provider.interactionResult(context.req, context.res, result));
    } else if (mistake === "ignored revocation" && context.path === "/revoke") {
      context.status = 200;
    } else if (mistake === "implicit grant" && context.query.response_type === "token") {
      context.redirect(`${REDIRECT_URI}#access_token=given-away&token_type=Bearer`);
    } else {
      await next();
    }
  });
  return provider;
}

export async function start(mistake: Mistake): Promise<{ url: string; server: Server }> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  server.on("request", configure(url, mistake).callback());
  return { url, server };
}
