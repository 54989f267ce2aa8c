// `cartoon setup --tools`: the results of an agent's own MCP, search and listing tools, in fewer tokens and without loss.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { compactJson } from "../../formats/json/compact-json.ts";
import { parseDocument } from "../../formats/json/json-document.ts";
import { regroupText } from "../../formats/search.ts";
import { readsFile } from "../../mcp/names.ts";
import { Recorder } from "../../session/recorder.ts";
import { isFewerTokens, type Tokenizer } from "../../tokens/count-tokens.ts";
import { type AgentName, AGENTS } from "../mod.ts";
import { findOtherHook } from "./other-hooks.ts";
import type { Payload } from "./payload.ts";

/** A shorter text has too little to save. */
const LEAST_CHARS = 200;

/** The reply that puts a compact form in the place of a result, or undefined to leave it. */
export async function compactOwnResult(name: AgentName, payload: Payload): Promise<object | undefined> {
  const agent = AGENTS[name];
  const { hook } = agent;
  if (!hook?.ownTools || !hook.recognises(payload)) return undefined;
  const { tool, input } = hook.readCall(payload);
  if (hook.shellTools.includes(tool) || !new RegExp(hook.ownTools.pattern).test(tool)) return undefined;
  const cwd = typeof payload.cwd === "string" ? payload.cwd : process.cwd();
  const isSearch = /^(?:grep|glob|rg)$/i.test(tool);
  // A search of one file prints that file's lines alone, whatever they look like.
  if (isSearch ? isFile(cwd, input?.path ?? input?.paths) : readsFile(tool)) return undefined;
  // Another hook may be there to redact. Ours could undo that, or change the form that it looks for.
  if (await findOtherHook(agent, cwd, [tool])) return undefined;

  const config = await loadConfig(cwd);
  const { tokenizer = "o200k" } = config;
  const changes: [before: string, after: string][] = [];
  const reply = hook.ownTools.reply(payload, (text) => {
    if (text.length < LEAST_CHARS) return text;
    const compact = isSearch ? regroupText(text) : compactData(text, tokenizer);
    if (compact === text || !isFewerTokens(compact, text, tokenizer)) return text;
    changes.push([text, compact]);
    return compact;
  });
  if (changes.length === 0) return undefined;

  // Nothing is left out, so nothing is archived. Only the ledger hears of it.
  const settings = { tokenizer, wired: true };
  const command = { name: tool, text: tool };
  const recorder = new Recorder({ entrance: "hook", agent: name, command, cwd, tags: [], config, settings });
  for (const [before, after] of changes) {
    recorder.capture("stdout", Buffer.from(before));
    recorder.printed(Buffer.from(after));
  }
  await recorder.close({}, []);
  return reply;
}

function isFile(cwd: string, path: unknown): boolean {
  const [only, another] = [path].flat();
  if (typeof only !== "string" || another !== undefined) return false;
  return statSync(resolve(cwd, only), { throwIfNoEntry: false })?.isFile() ?? false;
}

/** A text that is one JSON document, with every key and digit. Any other stays as it is. */
function compactData(text: string, tokenizer: Tokenizer): string {
  const document = /^\s*[[{]/.test(text) ? parseDocument(text) : undefined;
  return document ? compactJson([document], tokenizer) : text;
}
