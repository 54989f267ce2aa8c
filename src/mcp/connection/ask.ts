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

/** Puts one request to a connected server. Only the signal limits its time. */
export async function ask(client: Client, { method, params, tool }: Request, signal: AbortSignal): Promise<unknown> {
  const options = { signal, timeout: FOREVER_MS };
  const request = (params?: Arguments) => client.request({ method, params }, AS_SENT, options);
  if (tool && client.getProtocolEra() === "modern") {
    // With a definition, the SDK sets the headers that it asks for and never resends. With no output schema in it, the
    // answer to a call that has run is not thrown away.
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema } as SdkTool;
    return client.callTool(params as { name: string }, { ...options, toolDefinition });
  }
  if (tool?.execution?.taskSupport === "required") {
    const started = await request({ ...params, task: {} });
    const { taskId } = (started.task ?? {}) as Arguments;
    return taskId ? client.request({ method: "tasks/result", params: { taskId } }, AS_SENT, options) : started;
  }
  if (!Object.hasOwn(LISTS, method)) return request(params);
  try {
    return await readList(method, request);
  } catch (error) {
    const offered = client.getServerCapabilities()?.[LISTS[method].capability];
    if (error instanceof ProtocolError && (!offered || error.code === METHOD_NOT_FOUND)) return [];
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

/** Every item of a list, once. It ends at the last page, or at a cursor that has come before. */
export async function readList(method: string, readPage: (params: Page) => Promise<Page>): Promise<unknown[]> {
  const { key, id } = LISTS[method];
  const items = new Map<string, unknown>();
  const cursors = new Set<unknown>([null]);
  let cursor: unknown;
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
    cursor = page.nextCursor;
  }
  return [...items.values()];
}

/** What is printed beside an item has to be text. */
function withPlainLabels(item: Page): Page {
  for (const key of ["name", "title", "description", "uri"]) if (typeof item[key] === "object") delete item[key];
  return item;
}
