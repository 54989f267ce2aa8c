import { definitionOf } from "../../mcp/config/definition.ts";
import { entriesOf, type Entry, isDisabled } from "../../mcp/config/load-servers.ts";
import { projectFile, projectFiles } from "../../mcp/config/paths.ts";
import { parseSettings, readSettingsText, serversIn } from "../../mcp/config/read-settings.ts";
import { recordTrust } from "../../mcp/config/trust.ts";
import { handledServers } from "../../mcp/handlers.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import { asLine } from "../../mcp/names.ts";
import { redact, secretsOf } from "../../mcp/secrets.ts";
import { messageOf } from "../../text/message-of.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import { print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { withClient } from "./with-client.ts";

export function list(flags: Flags): Promise<number> {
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

export async function trust(): Promise<number> {
  const paths = projectFiles(process.cwd());
  if (paths.length === 0) throw new McpError("BAD_CONFIG", `there is no ${projectFile(process.cwd())} to trust`);
  for (const path of paths) {
    const text = readSettingsText(path);
    const entries = entriesOf(serversIn(await parseSettings(text, path), path), path);
    recordTrust(path, text);
    await print(`trusted ${path}\n${entries.map((entry) => `${serverLine(describeServer(entry))}\n`).join("")}`);
  }
  return 0;
}

interface ServerRow {
  name: string;
  transport: string;
  /** Its command or address as it was written, without credentials. */
  target: string;
  note: string;
}

function describeServer(entry: Entry): ServerRow {
  const { name, trusted, written } = entry;
  try {
    const definition = definitionOf(entry);
    const { transport, command, url } = definition;
    const secrets = secretsOf([definition]);
    const target = redact(url, secrets) || command.map((word) => shellQuote(redact(word, secrets))).join(" ");
    const note = isDisabled(written) ? "disabled" : trusted ? "" : "untrusted: needs cartoon mcp trust";
    return { name, transport, target, note };
  } catch (error) {
    return { name, transport: "", target: "", note: messageOf(error) };
  }
}

/** A project's file is not ours, so it gets no control character onto the terminal. */
function serverLine({ name, transport, target, note }: ServerRow): string {
  return asLine([`${name}:`, transport, target, note && `(${note})`].filter(Boolean).join(" "));
}
