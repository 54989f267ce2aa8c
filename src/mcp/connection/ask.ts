import {
  type Client,
  METHOD_NOT_FOUND,
  ProtocolError,
  type StandardSchemaV1,
  type Tool as SdkTool,
} from "@modelcontextprotocol/client";
import type { Arguments, Request } from "../types.ts";
import { FOREVER_MS } from "../waiting.ts";
import { isObject } from "../../formats/json/values.ts";

/** Takes a result as it is, so that one odd tool or content block does not cost the others. */
const AS_SENT: StandardSchemaV1<Arguments> = {
  "~standard": { version: 1, vendor: "cartoon", validate: (value) => ({ value: value as Arguments }) },
};

/** How long a server gets to hear that its task is cancelled. */
export const CANCEL_MS = 2000;

/** Puts one request to a connected server. Only the signal limits its time. */
export async function ask(client: Client, { method, params, tool }: Request, signal: AbortSignal): Promise<unknown> {
  if (Object.hasOwn(LISTS, method)) return (await askList(client, method, signal)).items;
  const options = { signal, timeout: FOREVER_MS };
  if (tool && client.getProtocolEra() === "modern") {
    // With a definition, the SDK sets the headers that it asks for and never resends. With no output schema in it, the
    // answer to a call that has run is not thrown away.
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema } as SdkTool;
    return client.callTool(params as { name: string }, { ...options, toolDefinition });
  }
  if (tool?.execution?.taskSupport === "required") return runTask(client, params, signal);
  return client.request({ method, params }, AS_SENT, options);
}

/** A task outlives the request that waits for it, so it has to be cancelled by its id, which may come late. */
async function runTask(client: Client, params: Arguments | undefined, signal: AbortSignal): Promise<unknown> {
  const request = (method: string, params: Arguments, signal: AbortSignal) =>
    client.request({ method, params }, AS_SENT, { signal, timeout: FOREVER_MS });
  const overdue = new AbortController();
  signal.addEventListener("abort", () => setTimeout(() => overdue.abort(), CANCEL_MS).unref());
  const started = await request("tools/call", { ...params, task: {} }, overdue.signal);
  const { taskId } = (started.task ?? {}) as Arguments;
  if (!taskId) return started;
  try {
    return await request("tasks/result", { taskId }, signal);
  } catch (error) {
    if (signal.aborted) await request("tasks/cancel", { taskId }, overdue.signal).catch(() => {});
    throw error;
  }
}

/** A list that the server does not offer is an empty one. */
export async function askList(client: Client, method: string, signal: AbortSignal): Promise<List> {
  try {
    return await readList(
      method,
      (params) => client.request({ method, params }, AS_SENT, { signal, timeout: FOREVER_MS }),
    );
  } catch (error) {
    const offered = client.getServerCapabilities()?.[LISTS[method].capability];
    if (error instanceof ProtocolError && (!offered || error.code === METHOD_NOT_FOUND)) return { items: [] };
    throw error;
  }
}

/** For each list: the capability that offers it, its key in a page, and what tells its items apart. */
const LISTS: Record<string, { capability: "tools" | "prompts" | "resources"; key: string; id: string }> = {
  "tools/list": { capability: "tools", key: "tools", id: "name" },
  "prompts/list": { capability: "prompts", key: "prompts", id: "name" },
  "resources/list": { capability: "resources", key: "resources", id: "uri" },
  "resources/templates/list": { capability: "resources", key: "resourceTemplates", id: "uriTemplate" },
};

type Page = Record<string, unknown>;

interface List {
  items: unknown[];
  /** The shortest lifetime of its pages. */
  ttlMs?: number;
}

/** Every item of a list, once. It ends at the last page, or at a cursor that has come before. */
export async function readList(method: string, readPage: (params: Page) => Promise<Page>): Promise<List> {
  const { key, id } = LISTS[method];
  const items = new Map<string, unknown>();
  const cursors = new Set<unknown>([null]);
  let cursor: unknown;
  let ttlMs: number | undefined;
  while (!cursors.has(cursor)) {
    cursors.add(cursor);
    const page = await readPage(cursor === undefined ? {} : { cursor }).catch((error): Page => {
      // An empty cursor is a valid one, but some servers mean it as the end.
      if (cursor === "") return {};
      throw error;
    });
    for (const item of [page[key]].flat()) {
      if (isObject(item) && typeof item[id] === "string") items.set(item[id], withPlainLabels(item));
    }
    if (typeof page.ttlMs === "number") ttlMs = Math.max(0, Math.min(page.ttlMs, ttlMs ?? Infinity));
    cursor = page.nextCursor;
  }
  return { items: [...items.values()], ttlMs };
}

/** What is printed beside an item has to be text. */
function withPlainLabels(item: Page): Page {
  for (const key of ["name", "title", "description", "uri"]) if (typeof item[key] === "object") delete item[key];
  return item;
}
