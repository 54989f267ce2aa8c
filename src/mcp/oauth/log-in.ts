import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import {
  auth,
  IssuerMismatchError,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { Connection } from "../connection/connection.ts";
import { McpError } from "../mcp-error.ts";
import type { Target } from "../types.ts";
import { unlessAborted } from "../waiting.ts";
import { Refusal } from "./authorized-fetch.ts";
import { type Login, readLogin, resourceOf, saveLogin } from "./stored-login.ts";

export interface LoginOptions {
  /** Scopes to ask for beside those already granted. */
  scope?: string;
  /** Sends the user to the page that grants access. */
  visit(url: URL): Promise<void>;
  signal: AbortSignal;
}

/** Takes the user through OAuth's authorization code flow. Nothing is stored unless it succeeds. */
export async function logIn(target: Target, { scope: more, visit, signal }: LoginOptions): Promise<void> {
  const { url: serverUrl, oauth } = target;
  const { resourceMetadataUrl, scope: demanded } = await challengeOf(target, signal);
  const scopes = [oauth.scope, demanded, readLogin(serverUrl)?.tokens.scope, more].join(" ").match(/\S+/g);
  const scope = [...new Set(scopes)].join(" ") || undefined;

  const state = crypto.randomUUID();
  const callback = await listenForCallback(state, Number(oauth.callbackPort ?? 0));
  const login: Partial<Login> = {};
  if (oauth.clientId) login.client = { client_id: oauth.clientId, client_secret: oauth.clientSecret };
  let verifier = "";
  const provider: OAuthClientProvider = {
    redirectUrl: callback.url,
    clientMetadataUrl: oauth.clientMetadataUrl,
    clientMetadata: {
      client_name: "cartoon",
      redirect_uris: [callback.url],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () => login.client,
    saveClientInformation(client) {
      login.client = client;
    },
    tokens: () => undefined,
    saveTokens(tokens) {
      login.tokens = { scope, ...tokens };
    },
    discoveryState: () => login.discovery,
    saveDiscoveryState(discovery) {
      requirePkce(discovery);
      login.discovery = discovery;
    },
    // Left to itself, the SDK sends no `resource` for a server that has no metadata.
    get validateResourceURL() {
      return login.discovery?.resourceMetadata ? undefined : () => Promise.resolve(new URL(resourceOf(serverUrl)));
    },
    saveResourceUrl(resource) {
      login.resource = resource;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(made) {
      verifier = made;
    },
    redirectToAuthorization: visit,
  };
  try {
    const options = { serverUrl, resourceMetadataUrl, scope };
    const begun = auth(provider, options).catch((error) => {
      if (!isOwnIssuer(error, serverUrl)) throw error;
      return auth(provider, { ...options, skipIssuerMetadataValidation: true });
    });
    await unlessAborted(signal, begun);
    const answer = await unlessAborted(signal, callback.answer);
    requireIssuer(login.discovery!, answer.get("iss") ?? undefined);
    const authorizationCode = answer.get("code");
    if (!authorizationCode) throw new McpError("LOGIN_FAILED", `access was not granted: ${answer.get("error")}`);
    await unlessAborted(signal, auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined }));
  } finally {
    callback.close();
  }
  // A secret that the user configured stays where they keep it.
  if (oauth.clientSecret) delete login.client!.client_secret;
  saveLogin(serverUrl, login as Login);
}

/** Only a server of revision 2025-03-26, which made PKCE a duty, may have no metadata at all. */
function requirePkce(
  { authorizationServerUrl, authorizationServerMetadata, resourceMetadata }: OAuthDiscoveryState,
): void {
  if (!authorizationServerMetadata && !resourceMetadata) return;
  if (authorizationServerMetadata?.code_challenge_methods_supported?.includes("S256")) return;
  throw new McpError(
    "LOGIN_FAILED",
    `the issuer ${authorizationServerUrl} does not say that it supports PKCE with S256`,
  );
}

/** Nothing in an answer from another issuer may be shown, not even its error. */
function requireIssuer(discovery: OAuthDiscoveryState, iss: string | undefined): void {
  const { authorizationServerMetadata: metadata, authorizationServerUrl } = discovery;
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  try {
    validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  } catch {
    throw new McpError("LOGIN_FAILED", `the answer does not name the issuer ${authorizationServerUrl} as its "iss"`);
  }
}

/** What the server says about logging in when it is asked. Where it lets us in, the SDK looks in the usual places. */
async function challengeOf(target: Target, signal: AbortSignal): Promise<Refusal["challenge"]> {
  const connection = new Connection(target);
  try {
    await connection.send({ target, method: "tools/list" }, signal);
    return {};
  } catch (error) {
    if (error instanceof Refusal) return error.challenge;
    if ((error as McpError).code === "PROTOCOL_ERROR") return {};
    throw error;
  } finally {
    await connection.close();
  }
}

/** Under revision 2025-03-26 a server is its own issuer, and may give that any path. */
function isOwnIssuer(error: unknown, serverUrl: string): boolean {
  const own = `${new URL(serverUrl).origin}/`;
  return error instanceof IssuerMismatchError && error.expected === own && Boolean(error.received?.startsWith(own));
}

interface CallbackListener {
  url: string;
  /** The query that the browser comes back with. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on the loopback address for the one redirect that carries this `state`. */
async function listenForCallback(state: string, port: number): Promise<CallbackListener> {
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url!.replace(/^[^?]*/, ""));
      const ours = query.get("state") === state;
      response.writeHead(ours ? 200 : 400, { "content-type": "text/plain", connection: "close" });
      response.end(ours ? "You can return to the terminal.\n" : "This is not the login that cartoon started.\n", () => {
        if (ours) resolve(query);
      });
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { url, answer, close: () => void server.close() };
}
