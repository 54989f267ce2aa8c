import {
  type FetchLike,
  isJSONRPCRequest,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { lineReader } from "../line-reader.ts";
import { McpError } from "../mcp-error.ts";
import { authorizedFetch } from "../oauth/authorized-fetch.ts";
import type { Target } from "../types.ts";
import { answerLimit, keepStructuredText } from "./messages.ts";

/** The code of the error that stands in for an answer which never came. */
export const STREAM_LOST = -1;

/** A transport that may know better than the SDK why it failed. */
export type ServerTransport = Transport & { failure?: McpError };

export function streamableTransport(target: Target): ServerTransport {
  const transport: ServerTransport = new StreamableHTTPClientTransport(
    ...endpoint(target, authorizedFetch(target), () => transport),
  );
  const send = transport.send.bind(transport);
  // The SDK would wait out the timeout for a stream that has ended. Once a request is answered, it ignores this error.
  transport.send = (message, options) =>
    send(message, {
      ...options,
      onRequestStreamEnd() {
        const error = { code: STREAM_LOST, message: "the connection ended before the answer" };
        if (isJSONRPCRequest(message)) {
          setTimeout(() => transport.onmessage?.({ jsonrpc: "2.0", id: message.id, error }));
        }
      },
    });
  return transport;
}

export function sseTransport(target: Target): ServerTransport {
  const authorized = authorizedFetch(target);
  const send: FetchLike = (url, init) =>
    authorized(url, init).catch((error) => {
      // An event source keeps only the message of an error.
      if (error instanceof McpError) transport.failure = error;
      throw error;
    });
  const transport: ServerTransport = new SSEClientTransport(...endpoint(target, send, () => transport));
  // A stream that reconnects is a new session, which has not been initialized.
  transport.onerror = (error) => {
    if (error instanceof SseError) setTimeout(() => transport.close());
  };
  return transport;
}

function endpoint(
  target: Target,
  send: FetchLike,
  transport: () => ServerTransport,
): [URL, { requestInit: RequestInit; fetch: FetchLike }] {
  const url = new URL(target.url);
  const headers = new Headers();
  if (url.username) {
    const credentials = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`));
    headers.set("authorization", `Basic ${credentials.toString("base64")}`);
    url.username = url.password = "";
  }
  for (const [name, value] of Object.entries(target.headers)) {
    try {
      headers.set(name, value);
    } catch {
      throw new McpError("BAD_CONFIG", `the header ${name} of ${target.name} has a character that HTTP does not allow`);
    }
  }
  const fail = (failure: McpError) => {
    transport().failure = failure;
    void transport().close();
  };
  return [url, {
    requestInit: { headers },
    fetch: async (url, init) => readResponse(await send(url, init), target, fail),
  }];
}

/** A response within the limit of an answer, and with its structured content kept as text. */
async function readResponse(response: Response, target: Target, fail: (failure: McpError) => void): Promise<Response> {
  const { status, headers, body } = response;
  if (status !== 200 || !body) return response;
  const isStream = headers.get("content-type")?.includes("text/event-stream");
  const limit = answerLimit(target, isStream ? /\n\r?\n/ : undefined);
  let read: (piece: string) => void;
  const limited = new TransformStream<string, Uint8Array>({
    start(controller) {
      const pass = (text: string) => controller.enqueue(Buffer.from(text));
      const kept = (line: string) => line.startsWith("data:") ? `data:${keepStructuredText(line.slice(5))}` : line;
      read = isStream ? lineReader((line) => pass(`${kept(line)}\n`)) : pass;
    },
    transform(piece) {
      try {
        limit(piece);
      } catch (error) {
        fail(error as McpError);
        throw error;
      }
      read(piece);
    },
  });
  const passed = new Response(body.pipeThrough(new TextDecoderStream()).pipeThrough(limited), { headers });
  return isStream ? passed : new Response(keepStructuredText(await passed.text()), { headers });
}
