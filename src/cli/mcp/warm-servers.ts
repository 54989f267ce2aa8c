import { stopServers, warmServers } from "../../mcp/daemon/sockets.ts";
import { asWord } from "../../mcp/names.ts";
import { plural } from "../../text/plural.ts";
import { notice, print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { Display } from "./display.ts";

export async function status(flags: Flags): Promise<number> {
  const display = await Display.open(flags);
  const [named] = flags.operands;
  const answers = await warmServers();
  if (answers.includes(undefined)) await notice("an older cartoon holds servers too; cartoon mcp stop ends them");
  const all = answers.flatMap((servers) => servers ?? []).filter(({ server }) => server === (named ?? server));
  const { shown, omitted } = display.first(all, "server");
  const lines = shown.map(({ server, pid, folder, idleSeconds, calls }) => {
    const activity = calls > 0 ? `${plural(calls, "call")} running` : `idle ${idleSeconds} s`;
    return `${asWord(server)}: ${pid ? `pid ${pid}` : "hosted"}, ${activity}, in ${folder}`;
  });
  return display.list({
    lines: () => lines.length > 0 ? lines : ["no server is running"],
    names: () => shown.map(({ server }) => server),
    data: () => shown,
    omitted,
  });
}

export async function stop({ operands: [name] }: Flags): Promise<number> {
  await print(await stopServers(name) ? "stopped\n" : "nothing is running\n");
  return 0;
}
