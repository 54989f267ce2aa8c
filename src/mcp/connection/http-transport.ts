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
import { authorizedFetch, Refusal } from "../oauth/authorized-fetch.ts";
import type { Target } from "../types.ts";
import { keepStructuredText } from "./keep-structured-text.ts";

/** The code of the error that stands in for an answer which never came. */
export const STREAM_LOST = -1;

/** A transport that may know better than the SDK why it failed. */
export type ServerTransport = Transport & { failure?: McpError };

export function streamableTransport(target: Target): ServerTransport {
  const transport = new StreamableHTTPClientTransport(...endpoint(target, authorizedFetch(target)));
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
  const transport: ServerTransport = new SSEClientTransport(
    ...endpoint(target, (url, init) =>
      authorized(url, init).catch((error) => {
        // An event source keeps only the message of an error.
        if (error instanceof Refusal) transport.failure = error;
        throw error;
      })),
  );
  // A stream that reconnects is a new session, which has not been initialized.
  transport.onerror = (error) => void (error instanceof SseError && setTimeout(() => transport.close()));
  return transport;
}

function endpoint(target: Target, send: FetchLike): [URL, { requestInit: RequestInit; fetch: FetchLike }] {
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
  return [url, { requestInit: { headers }, fetch: async (url, init) => withStructuredText(await send(url, init)) }];
}

async function withStructuredText(response: Response): Promise<Response> {
  const { status, headers, body } = response;
  if (status !== 200 || !body) return response;
  if (!headers.get("content-type")?.includes("text/event-stream")) {
    return new Response(keepStructuredText(await response.text()), { headers });
  }
  let read: (piece: string) => void;
  const lines = new TransformStream<string, Uint8Array>({
    start(controller) {
      read = lineReader((line) => {
        const kept = line.startsWith("data:") ? `data:${keepStructuredText(line.slice(5))}` : line;
        controller.enqueue(Buffer.from(`${kept}\n`));
      });
    },
    transform: (piece) => read(piece),
  });
  return new Response(body.pipeThrough(new TextDecoderStream()).pipeThrough(lines), { headers });
}
