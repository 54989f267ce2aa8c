import { rmSync } from "node:fs";
import { join } from "node:path";
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from "@modelcontextprotocol/client";
import { stateFolder } from "../../config/paths.ts";
import { isObject } from "../../formats/json/values.ts";
import { digest } from "../../store/digest.ts";
import { writePrivate } from "../../store/private-files.ts";
import { readStored } from "../../store/read-stored.ts";
import { removeDrafts } from "../../store/write-file.ts";

/** The tokens of a login, and what it takes to refresh them. */
export interface Login {
  tokens: OAuthTokens;
  client: OAuthClientInformationMixed;
  discovery: OAuthDiscoveryState;
  resource?: string;
}

/** A login belongs to an address, so that a server which takes over the name gets no token. */
export function loginFile(url: string): string {
  return join(stateFolder(), "mcp", "oauth", `${digest(url)}.json`);
}

export function readLogin(url: string): Login | undefined {
  return readStored(loginFile(url), isObject);
}

export function saveLogin(url: string, login: Login): void {
  writePrivate(loginFile(url), JSON.stringify(login));
  removeDrafts(loginFile(url));
}

export function removeLogin(url: string): void {
  rmSync(loginFile(url), { force: true });
}

/** What a token is asked for where the server does not name itself: its address, without credentials or a query. */
export function resourceOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return pathname === "/" ? origin : origin + pathname;
}
