import { answer } from "../agents/hooks/answer.ts";
import { type Payload, readPayload } from "../agents/hooks/payload.ts";
import { AGENT_NAMES, type AgentName, AGENTS } from "../agents/mod.ts";
import { HOOK_SPEC } from "./hook-spec.ts";

export const spec = HOOK_SPEC;

export async function run(args: string[], leading: string[]): Promise<number> {
  const [entry, ...flags] = args;
  const client = AGENT_NAMES.find((name) => name === entry && AGENTS[name].hook);
  if (flags.includes("--help") || flags.includes("-h") || (!client && entry !== "rewrite")) {
    return (await import("./hook-manage.ts")).manageHooks(args, leading);
  }
  await serve((payload) => client ? answerAs(client, flags, payload) : rewrite(flags, payload));
  // Any other status would make a client refuse the call or replace its result.
  return 0;
}

async function serve(reply: (payload: Payload) => Promise<object | undefined>): Promise<void> {
  try {
    const payload = await readPayload();
    if (!payload) return;
    const isOff = process.env.CARTOON_NO_WRAP || process.env.CARTOON_NO_SHIM;
    // `cartoon doctor` asks this, to see that an installed line arrives here.
    const output = payload.cartoon_probe ? payload : isOff ? undefined : await reply(payload);
    if (output) await (await import("./output.ts")).print(`${JSON.stringify(output)}\n`);
  } catch (error) {
    if (error instanceof RangeError) await (await import("./output.ts")).notice(error.message);
  }
}

async function answerAs(client: AgentName, flags: string[], payload: Payload): Promise<object | undefined> {
  const reply = await answer(client, payload);
  if (reply || !flags.includes("--tools")) return reply;
  return (await import("../agents/hooks/own-tools.ts")).compactOwnResult(client, payload);
}

async function rewrite(flags: string[], payload: Payload): Promise<object | undefined> {
  const deny = flags.includes("--deny-mode");
  const { rewrite, REWRITING } = await import("../agents/hooks/rewrite.ts");
  const named = REWRITING.filter((client) => flags.includes(`--${client}`));
  // Copilot CLI has a post-tool hook, so a rewrite is for it only on request.
  return rewrite(named.length > 0 ? named : deny ? REWRITING : ["vscode"], deny, payload);
}
