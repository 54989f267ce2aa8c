import { didYouMean } from "../text/nearest.ts";
import { entriesOf, type Entry, isDisabled, loadServers } from "./config/load-servers.ts";
import { isOnlyRules, ruleFor, type Rules } from "./config/rules.ts";
import { targetOf } from "./config/target.ts";
import { directBackend } from "./direct-backend.ts";
import { handledServers, handlerFor, runHandler } from "./handlers.ts";
import { McpError } from "./mcp-error.ts";
import { findNamed, unknownName } from "./names.ts";
import { redact, type Secrets, secretsOf } from "./secrets.ts";
import { accepts, checkArguments, type Pairs, withPairs } from "./tools/arguments.ts";
import { cachedTools } from "./tools/cache.ts";
import { checkGate } from "./tools/gate.ts";
import { promptAsTool, signatureOf } from "./tools/signature.ts";
import type {
  Arguments,
  Backend,
  Prompt,
  PromptResult,
  Request,
  Resource,
  ResourceContents,
  Target,
  Tool,
  ToolList,
  ToolResult,
} from "./types.ts";
import { timeLimit } from "./waiting.ts";

export interface ClientOptions {
  /** Definitions by name, as in the configuration file. Without them, the files and `MCPTOON_SERVERS` are read. */
  servers?: Record<string, unknown>;
  cwd?: string;
  /** The seconds that an answer may take, over a server's own `timeout`. */
  timeout?: number;
  /** The same where neither is set: 60. */
  defaultTimeout?: number;
  backend?: Backend;
  warn?(text: string): void;
}

export interface CallOptions {
  /** Lets a dangerous call through. */
  destructive?: boolean;
  /** More arguments, as text that the tool's schema gives a type. */
  pairs?: Pairs;
}

type Send = <T>(request: Omit<Request, "target">) => Promise<T>;

/**
 * A client for all configured servers. Each is connected on first use and stays so until `close`. Failures are
 * `McpError`s, without credentials; a tool's own failure is a result with `isError`.
 */
export class McpClient {
  readonly entries: ReadonlyMap<string, Entry>;
  readonly #options: ClientOptions;
  readonly #backend: Backend;
  readonly #rules: ReadonlyMap<string, Rules[]>;
  readonly #targets = new Map<string, Target>();

  static async open(options: ClientOptions = {}): Promise<McpClient> {
    const { servers, cwd = process.cwd() } = options;
    const entries = servers ? entriesOf(Object.entries(servers), "the options") : await loadServers(cwd);
    return new McpClient(entries, { ...options, cwd });
  }

  private constructor(entries: Entry[], options: ClientOptions) {
    this.entries = new Map(entries.filter(({ written }) => !isOnlyRules(written)).map((entry) => [entry.name, entry]));
    this.#rules = new Map(entries.map(({ name, rules }) => [name, rules]));
    this.#options = options;
    this.#backend = options.backend ?? directBackend();
  }

  /** The names of the servers that can be asked, those with only a handler included. */
  get servers(): string[] {
    const enabled = [...this.entries.values()].filter(({ written }) => !isDisabled(written));
    return [...new Set([...enabled.map(({ name }) => name), ...handledServers()])];
  }

  /** The server that a name or an alias stands for. */
  nameOf(given: string): string {
    const name = handlerFor(given)?.server ?? given;
    if (this.entries.has(name) || handlerFor(name)) return name;
    // mcptoon's short name.
    if (name === "fs" && this.entries.has("filesystem")) return "filesystem";
    const known = this.servers.length > 0 ? `; there are: ${this.servers.join(" ")}` : "; cartoon mcp add sets one up";
    throw new McpError("UNKNOWN_SERVER", `there is no server ${given}${didYouMean(given, this.servers) || known}`);
  }

  target(server: string): Target {
    const name = this.nameOf(server);
    const entry = this.entries.get(name);
    if (!entry) throw new McpError("UNKNOWN_SERVER", `${name} has a handler, but no server`);
    if (!this.#targets.has(name)) this.#targets.set(name, targetOf(entry, this.#options.cwd!));
    return this.#targets.get(name)!;
  }

  /** The credentials that an answer to these arguments could repeat. */
  secrets(args?: Arguments): Secrets {
    return secretsOf([...this.#targets.values()], args);
  }

  /** The user's rules for a server's tools. */
  rules(server: string): readonly Rules[] {
    return this.#rules.get(this.nameOf(server)) ?? [];
  }

  /** A server's tools, without those that are denied, and its instructions. */
  async describe(server: string): Promise<Pick<ToolList, "tools" | "instructions">> {
    const name = this.nameOf(server);
    const handled = handlerFor(name)?.tools ?? [];
    const { tools, instructions }: ToolList = this.entries.has(name)
      ? cachedTools(this.target(name)) ?? await this.#ask(name, (send) => listTools(send, true))
      : { tools: [] };
    const all = [...handled, ...tools.filter((tool) => !handled.some((own) => own.name === tool.name))];
    return { tools: all.filter((tool) => ruleFor(tool.name, this.rules(name))?.list !== "deny"), instructions };
  }

  async tools(server: string): Promise<Tool[]> {
    return (await this.describe(server)).tools;
  }

  async tool(server: string, name: string): Promise<Tool> {
    const known = (await this.tools(server)).find((tool) => tool.name === name);
    return known ??
      this.#ask(server, async (send) => findNamed((await listTools(send, true)).tools, server, "tool", name));
  }

  async call(server: string, name: string, args: Arguments = {}, options: CallOptions = {}): Promise<ToolResult> {
    const { destructive, pairs = [] } = options;
    const canonical = this.nameOf(server);
    const rules = this.rules(canonical);
    const admit = (tool: Tool): Arguments => {
      const typed = withPairs(args, pairs, tool);
      checkGate(canonical, tool, typed, rules, destructive);
      const unknown = checkArguments(typed, tool);
      if (unknown.length > 0) this.#options.warn?.(`${unknown.join(", ")} is not in ${signatureOf(tool)}`);
      return typed;
    };
    const handler = handlerFor(canonical);
    // A tool's hints are unknown until the server lists it. So this first check refuses only what no hint could allow.
    const unlisted = { name, annotations: { readOnlyHint: !handler } };
    const early = admit(handler?.tools.find((tool) => tool.name === name) ?? unlisted);
    return await this.#ask(canonical, async (send) => {
      const answer = handler && await runHandler(handler, name, early);
      if (answer) return answer;
      if (!this.entries.has(canonical)) throw unknownName(handler!.tools, canonical, "tool", name);
      let tool = (await listTools(send, false)).tools.find((tool) => tool.name === name);
      // The held list may be stale, so a call is refused only by a fresh one.
      if (!tool || !accepts(tool, withPairs(args, pairs, tool))) {
        tool = findNamed((await listTools(send, true)).tools, canonical, "tool", name);
      }
      return send({ method: "tools/call", params: { name, arguments: admit(tool) }, tool });
    }, early);
  }

  /** A server's resources, and then its templates. */
  resources(server: string): Promise<Resource[]> {
    return this.#ask(server, async (send) => {
      const lists = ["resources/list", "resources/templates/list"].map((method) => send<Resource[]>({ method }));
      return (await Promise.all(lists)).flat();
    });
  }

  read(server: string, uri: string): Promise<{ contents?: ResourceContents[] }> {
    return this.#ask(server, (send) => send({ method: "resources/read", params: { uri } }));
  }

  prompts(server: string): Promise<Prompt[]> {
    return this.#ask(server, (send) => send({ method: "prompts/list" }));
  }

  prompt(server: string, name: string, args: Arguments = {}): Promise<PromptResult> {
    const texts = Object.entries(args).map((
      [key, value],
    ) => [key, typeof value === "string" ? value : JSON.stringify(value)]);
    const given = Object.fromEntries(texts);
    return this.#ask(server, async (send) => {
      checkArguments(
        given,
        promptAsTool(findNamed(await send<Prompt[]>({ method: "prompts/list" }), server, "prompt", name)),
      );
      return send({ method: "prompts/get", params: { name, arguments: given } });
    }, args);
  }

  /** Ends the servers that this process started. */
  close(): Promise<void> {
    return this.#backend.close();
  }

  /** Runs the requests of one question under one time limit. */
  async #ask<T>(server: string, steps: (send: Send) => Promise<T>, args?: Arguments): Promise<T> {
    const name = this.nameOf(server);
    const { timeout, defaultTimeout = 60 } = this.#options;
    const seconds = timeout ?? (handlerFor(name) ? undefined : this.target(name).timeout) ?? defaultTimeout;
    const late = new McpError("TIMEOUT", `${name} did not answer within ${seconds} s; --timeout sets the limit`);
    try {
      return await timeLimit(seconds, late, (signal) => {
        return steps(((request) => this.#backend.send({ ...request, target: this.target(name) }, signal)) as Send);
      });
    } catch (error) {
      throw error instanceof McpError ? new McpError(error.code, redact(error.message, this.secrets(args))) : error;
    }
  }
}

function listTools(send: Send, anew: boolean): Promise<ToolList> {
  return send({ method: "tools/list", anew });
}
