import { McpClient } from "../../mcp/client.ts";
import { loadHandlers } from "../../mcp/handlers.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import type { Backend } from "../../mcp/types.ts";
import { notice, print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { UsageError } from "../spec.ts";
import { Display } from "./display.ts";

const IDLE_SECONDS = 600;

export function timeoutFlag(flags: Flags): number | undefined {
  const text = flags.text("timeout");
  if (text === undefined) return undefined;
  if (Number(text) > 0) return Number(text);
  throw new UsageError(`--timeout takes a number of seconds above 0, not "${text}"`);
}

/** Runs a command that asks servers, and ends any that had to be started in this process. */
export async function withClient(
  flags: Flags,
  command: (client: McpClient, display: Display) => Promise<number>,
  defaultTimeout?: number,
): Promise<number> {
  const display = await Display.open(flags);
  for (const warning of await loadHandlers()) await notice(warning);
  // A manifest from the cache needs not even a socket.
  let warm: Promise<Backend> | undefined;
  const notices: string[] = [];
  const tell = (text: string) => void notices.push(text);
  const load = async () =>
    (await import("../../mcp/daemon/warm-backend.ts")).warmBackend(
      display.config.mcp.idleSeconds ?? IDLE_SECONDS,
      tell,
    );
  const client = await McpClient.open({
    timeout: timeoutFlag(flags),
    defaultTimeout: Number(process.env.MCPTOON_CALL_TIMEOUT) || defaultTimeout,
    backend: {
      send: async (request, signal) => (await (warm ??= load())).send(request, signal),
      close: async () => await (await warm)?.close(),
    },
    warn: notice,
  });
  display.secrets = (args) => client.secrets(args);
  try {
    return await command(client, display);
  } catch (error) {
    if (!(error instanceof McpError)) throw error;
    await print(`${error}\n`, "stderr");
    return 1;
  } finally {
    // They come last, so that an error's code stays at the start of stderr.
    for (const text of notices) await notice(text);
    await client.close();
  }
}
