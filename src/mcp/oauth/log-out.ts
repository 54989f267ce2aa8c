import { selectClientAuthMethod } from "@modelcontextprotocol/client";
import { withLock } from "../../store/with-lock.ts";
import { messageOf } from "../../text/message-of.ts";
import type { Target } from "../types.ts";
import { type Login, loginFile, readLogin, removeLogin } from "./stored-login.ts";

const REVOKE_MS = 10_000;

/** Revokes a login's tokens at their issuer, and deletes them in any case. Resolves to why they could not be revoked. */
export function logOut({ url, oauth }: Target): Promise<string | undefined> {
  return withLock(loginFile(url), async () => {
    const login = readLogin(url);
    removeLogin(url);
    if (!login) return undefined;
    const client = { client_secret: oauth.clientSecret, ...login.client };
    const kinds = ["refresh_token", "access_token"] as const;
    const outcomes = await Promise.allSettled(kinds.map((kind) => revoke({ ...login, client }, kind)));
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    return failure && messageOf(failure.reason);
  });
}

/** RFC 7009. */
async function revoke({ tokens, client, discovery }: Login, kind: "refresh_token" | "access_token"): Promise<void> {
  const token = tokens[kind];
  if (!token) return;
  const metadata = discovery.authorizationServerMetadata;
  const endpoint = metadata && "revocation_endpoint" in metadata && metadata.revocation_endpoint;
  if (!endpoint) throw new Error("the issuer offers no way to do so");
  const { protocol } = new URL(endpoint);
  if (protocol !== "https:" && protocol !== new URL(metadata.token_endpoint).protocol) {
    throw new Error("the issuer's address for that is not secure");
  }
  const { client_id: id, client_secret: secret = "" } = client;
  const method = selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []);
  const body = new URLSearchParams({ token, token_type_hint: kind });
  const headers = new Headers();
  if (method === "client_secret_basic") headers.set("authorization", `Basic ${btoa(`${id}:${secret}`)}`);
  else body.set("client_id", id);
  if (method === "client_secret_post") body.set("client_secret", secret);
  const signal = AbortSignal.timeout(REVOKE_MS);
  const response = await fetch(endpoint, { method: "POST", headers, body, redirect: "error", signal });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the issuer answered with HTTP ${response.status}`);
}
