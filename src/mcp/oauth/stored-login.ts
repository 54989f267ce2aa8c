import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from "@modelcontextprotocol/client";
import { stateFolder } from "../../config/paths.ts";
import { removeDrafts } from "../../store/remove-drafts.ts";
import { writeAtomically } from "../../store/write-file.ts";
import { digest } from "../../store/digest.ts";
import { privateFolder } from "../private-folder.ts";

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
  try {
    return JSON.parse(readFileSync(loginFile(url), "utf8"));
  } catch {
    return undefined;
  }
}

export function saveLogin(url: string, login: Login): void {
  privateFolder(dirname(loginFile(url)));
  removeDrafts(loginFile(url));
  writeAtomically(loginFile(url), JSON.stringify(login));
}

export function removeLogin(url: string): void {
  rmSync(loginFile(url), { force: true });
}

/** What a token is asked for where the server does not name itself: its address, without credentials or a query. */
export function resourceOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return pathname === "/" ? origin : origin + pathname;
}
