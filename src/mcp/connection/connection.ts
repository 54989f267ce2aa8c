import {
  Client,
  METHOD_NOT_FOUND,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import manifest from "../../../package.json" with { type: "json" };
import { messageOf } from "../../text/message-of.ts";
import { McpError } from "../mcp-error.ts";
import { forgetTools } from "../tools/cache.ts";
import type { Request, Target } from "../types.ts";
import { atMost, unlessAborted } from "../waiting.ts";
import { ask } from "./ask.ts";
import { explainError, inputRequired } from "./explain-error.ts";
import { type ServerTransport, sseTransport, streamableTransport } from "./http-transport.ts";
import { StdioTransport } from "./stdio-transport.ts";

/** A launcher may have to download the server. It goes on with that after the first caller has given up. */
const START_MS = 300_000;
/** Some older servers never answer a method that they do not know. */
const PROBE_MS = { local: 3000, hosted: 10_000 };
const UNSUPPORTED_VERSION = -32022;

/** The server no longer knows the session, and so has turned the request away unread. */
export class SessionExpired extends McpError {}

/** One session with one server. */
export class Connection {
  /** It takes no more requests. */
  ended = false;
  readonly target: Target;
  readonly #ready: Promise<Client>;
  readonly #running = new Set<AbortController>();
  #transport: ServerTransport | undefined;
  #waiting = 0;

  constructor(target: Target) {
    this.target = target;
    this.#ready = this.#open();
    this.#ready.catch(() => this.ended = true);
  }

  async send(request: Request, signal: AbortSignal): Promise<unknown> {
    this.#waiting++;
    const client = await unlessAborted(signal, this.#ready).catch((error) => {
      // A local server may still be downloading, but a hosted one that hangs is better dialled again.
      if (this.target.url && this.#waiting === 1) this.ended = true;
      throw error;
    }).finally(() => this.#waiting--);
    const own = new AbortController();
    signal.addEventListener("abort", () => own.abort(signal.reason));
    this.#running.add(own);
    try {
      return await ask(client, request, own.signal);
    } catch (thrown) {
      if (own.signal.aborted) throw own.signal.reason;
      const error = this.#explain(thrown);
      if (!isExpired(thrown, this.#transport!)) throw error;
      this.ended = true;
      throw new SessionExpired(error.code, error.message);
    } finally {
      this.#running.delete(own);
    }
  }

  async close(): Promise<void> {
    this.ended = true;
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) await atMost(1000, transport.terminateSession());
    await transport?.close();
  }

  /** Negotiates the revision. Where the question itself trips a server up, it tries the ways that are left. */
  async #open(): Promise<Client> {
    const { target } = this;
    const local = target.transport === "stdio";
    const usual = () => local ? new StdioTransport(target) : streamableTransport(target);
    const sse = () => this.#connect(() => sseTransport(target));
    const patiently = () => this.#connect(usual, START_MS);
    if (target.transport === "sse") return sse();
    try {
      return await this.#connect(usual, local ? PROBE_MS.local : PROBE_MS.hosted);
    } catch (thrown) {
      const { code, message } = thrown as McpError;
      if (isModernOnly(thrown)) return patiently();
      if (code === "HTTP_ERROR" && /HTTP 40[045]:/.test(message)) {
        return sse().catch((error) => Promise.reject(error.code === "AUTH_REQUIRED" ? error : thrown));
      }
      if (!["PROCESS_DIED", "HTTP_ERROR", "PROTOCOL_ERROR", "TIMEOUT"].includes(code)) throw thrown;
      return this.#connect(usual).catch((error) => isModernOnly(error) ? patiently() : Promise.reject(error));
    }
  }

  /** Without `probeMs`, it goes straight to the handshake of the older revisions. */
  async #connect(create: () => ServerTransport, probeMs?: number): Promise<Client> {
    if (this.ended) throw new McpError("CONNECTION_ERROR", `${this.target.name} was stopped`);
    const transport = this.#transport = create();
    const client = new Client({ name: "cartoon", version: manifest.version }, {
      versionNegotiation: probeMs ? { mode: "auto", probe: { timeoutMs: probeMs } } : { mode: "legacy" },
    });
    client.fallbackRequestHandler = ({ method, params }) => this.#decline(method, params?.message);
    client.setNotificationHandler("notifications/tools/list_changed", () => forgetTools(this.target));
    try {
      await client.connect(transport, { timeout: START_MS });
    } catch (thrown) {
      const error = this.#explain(thrown);
      await transport.close();
      throw error;
    }
    client.onclose = () => this.ended = true;
    return client;
  }

  /** The older revisions do not say which call a question belongs to, so only a lone call is failed for it. */
  #decline(method: string, question: unknown): Promise<never> {
    const error = inputRequired(this.target, question ? `${question} (${method})` : method);
    const [call, another] = this.#running;
    if (/^(?:elicitation|sampling)\//.test(method) && !another) call?.abort(error);
    return Promise.reject(new ProtocolError(METHOD_NOT_FOUND, error.message));
  }

  #explain(thrown: unknown): McpError {
    return this.#transport?.failure ?? explainError(thrown, this.target);
  }
}

/** The old handshake was turned down, so the probe's silence only meant that the server was slow. */
function isModernOnly(error: unknown): boolean {
  return messageOf(error).includes(String(UNSUPPORTED_VERSION));
}

function isExpired(error: unknown, { sessionId }: ServerTransport): boolean {
  if (!sessionId || !(error instanceof SdkHttpError)) return false;
  return error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message));
}
