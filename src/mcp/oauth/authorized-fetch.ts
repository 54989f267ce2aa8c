import {
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { shellQuote } from "../../text/shell-quote.ts";
import { McpError } from "../mcp-error.ts";
import type { Target } from "../types.ts";
import { withLock } from "../with-lock.ts";
import { loginFile, readLogin, saveLogin } from "./stored-login.ts";

const REFRESH_MS = 30_000;

/** A server's refusal, with what it said about logging in. */
export class Refusal extends McpError {
  readonly challenge: ReturnType<typeof extractWWWAuthenticateParams>;

  constructor(target: Target, response: Response) {
    const challenge = extractWWWAuthenticateParams(response);
    const scope = response.status === 403 && challenge.scope ? ` --scope ${shellQuote(challenge.scope)}` : "";
    const advice = hasOwnAuthorization(target)
      ? "Check its Authorization header, or remove that and run"
      : "Run this in a terminal";
    const login = `cartoon mcp login ${shellQuote(target.name)}${scope}`;
    super("AUTH_REQUIRED", `${target.name} refused the request (HTTP ${response.status}). ${advice}: ${login}`);
    this.challenge = challenge;
  }
}

function hasOwnAuthorization({ headers }: Target): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
}

/** A `fetch` that sends the stored token, and renews it when the server turns it down. It never starts a login. */
export function authorizedFetch(target: Target): FetchLike {
  return async (url, init) => {
    const send = (token?: string) => {
      const headers = new Headers(init?.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      // Bun would give up on an answer that takes five minutes.
      return fetch(url, { ...init, headers, timeout: false } as RequestInit);
    };
    const token = hasOwnAuthorization(target) ? undefined : readLogin(target.url)?.tokens.access_token;
    let response = await send(token);
    const renewed = response.status === 401 && token && await renew(target, token);
    if (renewed) {
      await response.body?.cancel();
      response = await send(renewed);
    }
    const lacksScope = response.status === 403 && extractWWWAuthenticateParams(response).error === "insufficient_scope";
    if (response.status !== 401 && !lacksScope) return response;
    await response.body?.cancel();
    throw new Refusal(target, response);
  };
}

/** A refresh token may be good for one use, so whoever comes second takes the first one's result. */
function renew({ url, oauth }: Target, refused: string): Promise<string | undefined> {
  return withLock(loginFile(url), async () => {
    const login = readLogin(url);
    if (login?.tokens.access_token !== refused) return login?.tokens.access_token;
    const { tokens: old, client, discovery, resource } = login;
    if (!old.refresh_token) return undefined;
    try {
      const tokens = await refreshAuthorization(discovery.authorizationServerUrl, {
        metadata: discovery.authorizationServerMetadata,
        clientInformation: { client_secret: oauth.clientSecret, ...client },
        refreshToken: old.refresh_token,
        resource,
        fetchFn: (address, init) => fetch(address, { ...init, signal: AbortSignal.timeout(REFRESH_MS) }),
      });
      saveLogin(url, { ...login, tokens: { ...old, ...tokens } });
      return tokens.access_token;
    } catch (error) {
      if (!(error instanceof OAuthError)) throw error;
      if (error.code === "invalid_grant") saveLogin(url, { ...login, tokens: { ...old, refresh_token: undefined } });
      return undefined;
    }
  });
}
