// Tells a caller that the server which answered is not the one that answered before, and why.
import { join } from "node:path";
import { stateFolder } from "../../config/paths.ts";
import { isObject } from "../../formats/json/values.ts";
import { listOf, recordOf } from "../../formats/shape.ts";
import { digest } from "../../store/digest.ts";
import { ageOf, writePrivate } from "../../store/private-files.ts";
import { readStored } from "../../store/read-stored.ts";
import { significantVariables } from "../config/target.ts";
import type { Connection } from "../connection/connection.ts";
import type { PoolObserver } from "../connection/pool.ts";
import type { Request, Target } from "../types.ts";

/** Nobody counts on a server's state after this long. */
const REMEMBERED_MS = 24 * 3600_000;
const REMEMBERED_SESSIONS = 32;
const NAMED_VARIABLES = 5;
/** Enough of a value's digest to see it change, and too little to confirm a guess. */
const MARK_CHARS = 4;

/** A server that has been called. It is kept on disk, since the background process leaves with its last server. */
interface Session extends Pick<Target, "key" | "definitionKey" | "cwd"> {
  variables: Record<string, string>;
  ended?: string;
}

export class Restarts implements PoolObserver {
  readonly #called = new WeakSet<Connection>();
  /** For each server's name, the connection that was called last. */
  readonly #latest = new Map<string, Connection>();
  readonly #notices = new Map<string, string>();

  used(connection: Connection, { method }: Request): void {
    const { target } = connection;
    // A list depends on no state, so the notice is kept for the first call.
    if (method.endsWith("/list") || !connection.hasState || this.#latest.get(target.name) === connection) return;
    const earlier = readSessions(target);
    const session = sessionOf(target);
    const reason = !this.#called.has(connection) && reasonFor(session, earlier);
    if (reason) this.#notices.set(target.key, `${target.name} started afresh: ${reason}`);
    this.#called.add(connection);
    this.#latest.set(target.name, connection);
    saveSessions(target, [session, ...earlier.filter(({ key }) => key !== target.key)]);
  }

  ended(connection: Connection, ended: string): void {
    const { target } = connection;
    if (!this.#called.has(connection)) return;
    saveSessions(target, readSessions(target).map((known) => known.key === target.key ? { ...known, ended } : known));
  }

  /** What the target's caller has not been told yet. */
  takeNotice({ key }: Target): string | undefined {
    const notice = this.#notices.get(key);
    this.#notices.delete(key);
    return notice;
  }
}

function sessionOf(target: Target): Session {
  const { key, definitionKey, cwd } = target;
  const values = [...significantVariables(target), ...Object.entries(target.variables)];
  const marks = values.map(([name, value]) => [name, digest(value).slice(0, MARK_CHARS)]);
  return { key, definitionKey, cwd, variables: Object.fromEntries(marks) };
}

function reasonFor(now: Session, earlier: readonly Session[]): string | undefined {
  const same = earlier.find(({ key }) => key === now.key);
  if (same) return same.ended ?? "the background process had ended";
  const [last] = earlier;
  if (!last) return undefined;
  if (last.definitionKey !== now.definitionKey) return "its definition changed";
  if (last.cwd !== now.cwd) return `the folder changed; the last call was in ${last.cwd}`;
  const changed = Object.keys({ ...last.variables, ...now.variables })
    .filter((name) => last.variables[name] !== now.variables[name]);
  const names = changed.slice(0, NAMED_VARIABLES).join(", ") + (changed.length > NAMED_VARIABLES ? ", …" : "");
  return `the environment changed${names && ` (${names})`}`;
}

function fileOf({ name }: Target): string {
  return join(stateFolder(), "mcp-sessions", `${digest(name)}.json`);
}

/** The latest first. */
function readSessions(target: Target): Session[] {
  const file = fileOf(target);
  const sessions = readStored<Session[]>(file, listOf(recordOf({ variables: isObject })));
  return sessions && ageOf(file) < REMEMBERED_MS ? sessions : [];
}

function saveSessions(target: Target, sessions: readonly Session[]): void {
  try {
    writePrivate(fileOf(target), JSON.stringify(sessions.slice(0, REMEMBERED_SESSIONS)), REMEMBERED_MS);
  } catch { /* A call must not fail for the sake of a notice. */ }
}
