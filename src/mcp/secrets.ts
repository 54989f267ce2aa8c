import { isObject } from "../formats/json/values.ts";
import { readLogin } from "./oauth/stored-login.ts";
import type { Arguments, Definition, Target } from "./types.ts";
import { wordsOf } from "./names.ts";

const SECRET_WORD =
  /(?:token|secret|password|passwd|passphrase|key|credential|cookie|authorization|signature)s?$|^(?:auth|pass|pat|pw|sig|jwt|dsn)$/;
/** A setting rather than a credential: a path, an address, a plain word or a number. */
const ORDINARY = /^(?:[/~.]|[A-Za-z]:\\|\w+:\/\/|[a-z]{1,15}$|[\d.]+$)/;

/** A word that has no name, but is too long and too random to be anything else. */
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w=-]{24,200}$/i;

/** Each credential, with the name that stands in for it. */
export type Secrets = Map<string, string>;

type Server = Definition & Partial<Target>;
type Add = (name: string, value?: string) => void;

function isSecretName(name: string): boolean {
  return wordsOf(name).some((word) => SECRET_WORD.test(word));
}

/** The credentials that servers have been given, and so could repeat. */
export function secretsOf(servers: readonly Server[], args: Arguments = {}): Secrets {
  const secrets: Secrets = new Map();
  const add: Add = (name, value = "") => {
    if (value.length < 4 || /^(?:true|false|null|none|\d{4,5}|\$\{[\w:]+\})$/i.test(value)) return;
    const escaped = JSON.stringify(value).slice(1, -1);
    const inAddress = String(new URLSearchParams({ "": value })).slice(1);
    for (const form of [value, escaped, JSON.stringify(escaped).slice(1, -1), inAddress]) secrets.set(form, name);
  };
  for (const server of servers) addFromServer(server, add);
  addFromArguments(args, add);
  return secrets;
}

function addFromServer({ inherited = {}, env, variables, headers, command, url, oauth }: Server, add: Add): void {
  const looksSecret = (value: string) => value.length >= 8 && !ORDINARY.test(value);
  for (const [name, value] of Object.entries(inherited)) {
    if (value.length >= 8 && !value.startsWith("/") && isSecretName(name)) add(name, value);
    addFromAddress(value, add);
  }
  const sent = Object.entries(headers).filter(([name]) => !/^(?:accept|content-type|user-agent)$/i.test(name));
  for (const [name, value] of [...Object.entries(env), ...sent, ...Object.entries(variables ?? {})]) {
    if (isSecretName(name) || looksSecret(value)) add(name, withoutScheme(value));
    addFromAddress(value, add);
  }
  command.forEach((word, index) => {
    const [, name, value] = /^([\w-]+)(?:=|: ?)(.+)/.exec(word) ?? [];
    if (name && isSecretName(name)) add(name, withoutScheme(value));
    else if (/^-[\w-]+$/.test(word) && isSecretName(word)) add(word, command[index + 1]);
    else if (word[0] !== "-" && RANDOM.test(word)) add("argument", word);
    addFromAddress(word, add);
  });
  if (!url) return;
  addFromAddress(url, add);
  for (const part of url.split(/[/?&=]/)) if (RANDOM.test(part)) add("address", part);
  const { tokens, client } = readLogin(url) ?? {};
  for (const value of [tokens?.access_token, tokens?.refresh_token, client?.client_secret, oauth.clientSecret]) {
    add("OAuth", value);
  }
}

function withoutScheme(value: string): string {
  return value.replace(/^(?:bearer|basic|token) +/i, "");
}

function addFromAddress(text: string, add: Add): void {
  if (!text.includes("://")) return;
  const [, user, password] = /:\/\/([^:/@]*)(?::([^/@]*))?@/.exec(text) ?? [];
  add("password", password ?? (user?.length >= 16 ? user : undefined));
  for (const [, name, value] of text.matchAll(/[?&]([\w.-]+)=([^&#]+)/g)) if (isSecretName(name)) add(name, value);
}

function addFromArguments(args: Arguments, add: Add): void {
  for (const [name, value] of Object.entries(args)) {
    if (isObject(value)) addFromArguments(value, add);
    // In a call, a bare key or a page's token is data.
    else if (typeof value === "string" && /passw|secret|(?:api|access|auth)[_-]?(?:key|token)|^token$/i.test(name)) {
      add(name, value);
    }
  }
}

/** The text with each credential replaced by its name. */
export function redact(text: string, secrets: Secrets): string {
  const found = [...secrets.keys()].filter((secret) => text.includes(secret)).sort((a, b) => b.length - a.length);
  return found.reduce((rest, secret) => rest.replaceAll(secret, () => `[redacted ${secrets.get(secret)}]`), text);
}
