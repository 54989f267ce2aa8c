import { handledServers } from "../../mcp/handlers.ts";
import type { Flags } from "../parse-flags.ts";
import { describeServer, serverLine } from "./describe-server.ts";
import { withClient } from "./with-client.ts";

export function run(flags: Flags): Promise<number> {
  return withClient(flags, ({ entries }, display) => {
    const handled = handledServers().filter((name) => !entries.has(name));
    const rows = [
      ...[...entries.values()].map(describeServer),
      ...handled.map((name) => ({ name, transport: "handler", target: "", note: "" })),
    ];
    const { shown, omitted } = display.first(rows, "server");
    return display.list({
      lines: () => rows.length > 0 ? shown.map(serverLine) : ["no server is set up; try cartoon mcp import, or add"],
      names: () => shown.map(({ name }) => name),
      data: () => shown,
      omitted,
    });
  });
}
