import {
  type Client,
  METHOD_NOT_FOUND,
  ProtocolError,
  type StandardSchemaV1,
  type Tool as SdkTool,
} from "@modelcontextprotocol/client";
import type { Arguments, Request } from "../types.ts";
import { FOREVER_MS } from "../waiting.ts";
import { LISTS, readList } from "./read-list.ts";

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
