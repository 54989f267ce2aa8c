import { definitionOf } from "../../mcp/config/definition.ts";
import { type Entry, isDisabled } from "../../mcp/config/load-servers.ts";
import { asLine } from "../../mcp/names.ts";
import { redact, secretsOf } from "../../mcp/secrets.ts";
import { messageOf } from "../../text/message-of.ts";
import { shellQuote } from "../../text/shell-quote.ts";

export interface ServerRow {
  name: string;
  transport: string;
  /** Its command or address as it was written, without credentials. */
  target: string;
  note: string;
}

export function describeServer(entry: Entry): ServerRow {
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
export function serverLine({ name, transport, target, note }: ServerRow): string {
  return asLine([`${name}:`, transport, target, note && `(${note})`].filter(Boolean).join(" "));
}
