import type { Client } from "@modelcontextprotocol/client";
import { cacheTools, forgetTools, MAX_TTL_MS } from "../tools/cache.ts";
import type { Target, Tool, ToolList } from "../types.ts";
import { askList } from "./ask.ts";

const SUBSCRIBE_MS = 2000;

/** The tools of one session, held only for as long as the server vouches for them. The gate judges calls by these. */
export class ToolWatch {
  readonly #client: Client;
  readonly #target: Target;
  #held: { list: ToolList; until: number } | undefined;
  #changes = 0;
  #subscribed: Promise<void> | undefined;

  constructor(client: Client, target: Target) {
    this.#client = client;
    this.#target = target;
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#forget());
  }

  async list(anew: boolean, signal: AbortSignal): Promise<ToolList> {
    if (!anew && this.#held && Date.now() < this.#held.until) return this.#held.list;
    const client = this.#client;
    const announces = client.getServerCapabilities()?.tools?.listChanged;
    const isModern = client.getProtocolEra() === "modern";
    if (announces && isModern) {
      this.#subscribed ??= this.#subscribe();
      await this.#subscribed;
    }
    const changes = this.#changes;
    const { items, ttlMs } = await askList(client, "tools/list", signal);
    const list = { tools: items as Tool[], instructions: client.getInstructions(), ttlMs };
    if (changes !== this.#changes) return list;
    // Over HTTP, an older server may have no stream on which its notice could come.
    const wouldHear = announces && !isModern && !this.#target.url;
    this.#held = { list, until: Date.now() + Math.min(ttlMs ?? (wouldHear ? Infinity : 0), MAX_TTL_MS) };
    cacheTools(this.#target, list);
    return list;
  }

  /** The 2026 revision sends notices only to those who ask. Without them, the list's own lifetime still holds. */
  async #subscribe(): Promise<void> {
    const subscription = await this.#client.listen({ toolsListChanged: true }, { timeout: SUBSCRIBE_MS })
      .catch(() => undefined);
    void subscription?.closed.then(() => this.#held = this.#subscribed = undefined);
  }

  #forget(): void {
    this.#changes++;
    this.#held = undefined;
    forgetTools(this.#target);
  }
}
