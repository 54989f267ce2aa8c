import {
  Client,
  CLIENT_CAPABILITIES_META_KEY,
  METHOD_NOT_FOUND,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { sleep } from "../../runtime/sleep.ts";
import { messageOf } from "../../text/message-of.ts";
import { McpError } from "../mcp-error.ts";
import { renewalsDone } from "../oauth/authorized-fetch.ts";
import type { Arguments, Request, Target } from "../types.ts";
import { atMost, unlessAborted } from "../waiting.ts";
import { ask, CANCEL_MS } from "./ask.ts";
import { explainError, inputRequired, questionOf } from "./explain-error.ts";
import { type ServerTransport, sseTransport, streamableTransport } from "./http-transport.ts";
import { rootsOf } from "./roots.ts";
import { StdioTransport } from "./stdio-transport.ts";
import { ToolWatch } from "./tool-watch.ts";
import manifest from "../../../package.json" with { type: "json" };

/** A launcher may have to download the server. It goes on with that after the first caller has given up. */
const START_MS = 300_000;
/** Some older servers never answer a method that they do not know. */
const PROBE_MS = { local: 3000, hosted: 10_000 };
/** A server looks its roots up after it has got them, refuses calls until then, and does not say when it is ready. */
const ROOTS_MS = 150;
const END_SESSION_MS = 1000;
const UNSUPPORTED_VERSION = -32022;

/** The server no longer knows the session, and so has turned the request away unread. */
export class SessionExpired extends McpError {}

const ASKS_FOR_INPUT = /^(?:elicitation|sampling)\//;

/** Under the 2026 revision the SDK refuses a question that has no handler without saying what it was. */
class QuotingClient extends Client {
  protected override _getRequestHandler(method: string) {
    return super._getRequestHandler(method) ?? this.fallbackRequestHandler;
  }
}

/** One session with one server. */
export class Connection {
  /** Why it takes no more requests. */
  ended: string | undefined;
  readonly target: Target;
  readonly #roots: ReturnType<typeof rootsOf>;
  readonly #ready: Promise<Client>;
  readonly #running = new Map<AbortController, Promise<unknown>>();
  #tools: ToolWatch | undefined;
  #transport: ServerTransport | undefined;
  #waiting = 0;
  #rootsSettled: Promise<void> | undefined;

  constructor(target: Target) {
    this.target = target;
    this.#roots = rootsOf(target);
    this.#ready = this.#open();
    this.#ready.catch(() => this.ended ??= "it had failed to start");
  }

  get pid(): number | undefined {
    return this.#transport instanceof StdioTransport ? this.#transport.pid : undefined;
  }

  /** Whether closing it could lose state. A hosted server without sessions keeps none. */
  get hasState(): boolean {
    const transport = this.#transport;
    return this.#tools !== undefined &&
      (!(transport instanceof StreamableHTTPClientTransport) || !!transport.sessionId);
  }

  async send(request: Request, signal: AbortSignal): Promise<unknown> {
    this.#waiting++;
    const client = await unlessAborted(signal, this.#ready).catch((error) => {
      // A local server may still be downloading, but a hosted one that hangs is better dialled again.
      if (this.target.url && this.#waiting === 1) this.ended ??= "it had not answered";
      throw error;
    }).finally(() => this.#waiting--);
    if (request.method !== "tools/list") await this.#rootsSettled;
    const own = new AbortController();
    signal.addEventListener("abort", () => own.abort(signal.reason));
    const answer = request.method === "tools/list"
      ? this.#tools!.list(Boolean(request.anew), own.signal)
      : ask(client, this.#withCapabilities(request, client), own.signal);
    this.#running.set(own, answer);
    try {
      return await answer;
    } catch (thrown) {
      if (own.signal.aborted) throw own.signal.reason;
      const error = this.#explain(thrown);
      if (!isExpired(thrown, this.#transport!)) throw error;
      this.ended = "it no longer knew the session";
      throw new SessionExpired(error.code, error.message);
    } finally {
      this.#running.delete(own);
    }
  }

  async close(): Promise<void> {
    this.ended ??= "it was stopped";
    const transport = this.#transport;
    const cancelling = [...this.#running].filter(([{ signal }]) => signal.aborted).map(([, answer]) => answer);
    await atMost(CANCEL_MS, Promise.allSettled(cancelling));
    if (transport instanceof StreamableHTTPClientTransport) await atMost(END_SESSION_MS, transport.terminateSession());
    await transport?.close();
    await renewalsDone(this.target);
  }

  /** A server of the 2026 revision keeps its question to itself unless the request says that one may be asked. */
  #withCapabilities(request: Request, client: Client): Request {
    if (client.getProtocolEra() !== "modern" || !request.params) return request;
    const capabilities = { ...this.#roots && { roots: {} }, elicitation: { form: {}, url: {} } };
    return { ...request, params: { ...request.params, _meta: { [CLIENT_CAPABILITIES_META_KEY]: capabilities } } };
  }

  /** Negotiates the revision. Some servers fail on the negotiation itself, so the older handshakes are tried next. */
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
    const transport = create();
    this.#transport = transport;
    const roots = this.#roots;
    const client = new QuotingClient({ name: "cartoon", version: manifest.version }, {
      capabilities: roots ? { roots: {} } : {},
      versionNegotiation: probeMs ? { mode: "auto", probe: { timeoutMs: probeMs } } : { mode: "legacy" },
    });
    if (roots) {
      client.setRequestHandler("roots/list", () => {
        this.#rootsSettled ??= sleep(ROOTS_MS);
        return { roots };
      });
    }
    client.fallbackRequestHandler = ({ method, params }) => this.#decline(client, method, params);
    const tools = new ToolWatch(client, this.target);
    try {
      await client.connect(transport, { timeout: START_MS });
    } catch (thrown) {
      const error = this.#explain(thrown);
      await transport.close();
      throw error;
    }
    this.#tools = tools;
    client.onclose = () => this.ended ??= transport.failure?.message.split(":\n")[0] ?? "its connection had ended";
    return client;
  }

  /** The older revisions do not say which call a question belongs to, so only a lone call is failed for it. */
  #decline(client: Client, method: string, params: Arguments = {}): Promise<never> {
    const error = inputRequired(this.target, questionOf(method, params));
    if (client.getProtocolEra() === "modern") return Promise.reject(error);
    const [call, another] = this.#running.keys();
    if (ASKS_FOR_INPUT.test(method) && !another) call?.abort(error);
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
