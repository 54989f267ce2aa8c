import {
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { withLock } from "../../store/with-lock.ts";
import { messageOf } from "../../text/message-of.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import { type ErrorCode, McpError } from "../mcp-error.ts";
import type { Target } from "../types.ts";
import { type Login, loginFile, readLogin, resourceOf, saveLogin } from "./stored-login.ts";

/** An issuer may have spent the old token long before it answers. This is just short of a lock's life. */
const REFRESH_MS = 55_000;
/** The answers that say nothing against the login. */
const PASSING_FAULTS = ["server_error", "temporarily_unavailable", "too_many_requests"];

/** The refreshes under way, by address. */
const renewals = new Map<string, Promise<unknown>>();

/** Resolves once no refresh is under way. A process that left earlier would lose the only valid refresh token. */
export async function renewalsDone({ url }: Target): Promise<void> {
  await renewals.get(url);
}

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
function renew(target: Target, refused: string): Promise<string | undefined> {
  const { url } = target;
  const renewal = withLock(loginFile(url), () => {
    const login = readLogin(url);
    return login?.tokens.access_token === refused ? refresh(target, login) : login?.tokens.access_token;
  });
  renewals.set(url, Promise.allSettled([renewals.get(url), renewal]).then(() => {}));
  return renewal;
}

/** The new access token, or undefined where only a new login helps. */
async function refresh({ name, url, oauth }: Target, login: Login): Promise<string | undefined> {
  const { tokens: old, client, discovery, resource = resourceOf(url) } = login;
  if (!old.refresh_token) return undefined;
  const unavailable = (code: ErrorCode, cause: string) =>
    new McpError(code, `the token for ${name} could not be renewed: its issuer ${cause}. The login is kept; try again`);
  const fetchFn: FetchLike = async (address, init) => {
    const response = await fetch(address, { ...init, signal: AbortSignal.timeout(REFRESH_MS) }).catch((error) => {
      throw unavailable("CONNECTION_ERROR", `did not answer (${messageOf(error)})`);
    });
    if (response.status < 500 && response.status !== 408 && response.status !== 429) return response;
    await response.body?.cancel();
    throw unavailable("HTTP_ERROR", `answered with HTTP ${response.status}`);
  };
  try {
    const tokens = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: { client_secret: oauth.clientSecret, ...client },
      refreshToken: old.refresh_token,
      resource,
      fetchFn,
    });
    saveLogin(url, { ...login, tokens: { ...old, ...tokens } });
    return tokens.access_token;
  } catch (error) {
    if (!(error instanceof OAuthError)) throw error;
    // The SDK also calls an answer that it cannot read a server's error.
    if (PASSING_FAULTS.includes(error.code) && !/^HTTP 40[01]:/.test(error.message)) {
      throw unavailable("HTTP_ERROR", `reported ${error.code}`);
    }
    if (error.code === "invalid_grant") saveLogin(url, { ...login, tokens: { ...old, refresh_token: undefined } });
    return undefined;
  }
}
