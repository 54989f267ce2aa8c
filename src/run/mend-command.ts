import { readFileSync } from "node:fs";
import { shellQuote } from "../text/shell-quote.ts";

const REPLACEMENT = "\ufffd";

/** Signals that `nohup` and a shell's `&` leave ignored, with their numbers. */
const IGNORABLE = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 };

function readOwn(name: string): string {
  try {
    return readFileSync(`/proc/self/${name}`, "latin1");
  } catch {
    return "";
  }
}

/** The signals that cartoon was started with ignored. Linux tells, until a handler is set. */
export function ignoredSignals(): string[] {
  const mask = parseInt(/^SigIgn:\s*\w*(\w{4})$/m.exec(readOwn("status"))?.[1] ?? "0", 16);
  return Object.entries(IGNORABLE).filter(([, number]) => mask & (1 << (number - 1))).map(([name]) => name);
}

/**
 * The runtime resets ignored signals and replaces bytes that are not UTF-8. Where either would reach the command, a
 * shell puts it right and then becomes the command.
 */
export function mendCommand(argv: readonly string[], ignored: readonly string[]): readonly string[] {
  const damagedArgument = argv.some((arg) => arg.includes(REPLACEMENT));
  const decoded = (bytes: string) => Buffer.from(bytes, "latin1").toString();
  // Bun replaces such bytes in a variable, and Deno drops the variable.
  const damagedEntries = readOwn("environ").split("\0")
    .filter((entry) => /[\x80-\xff]/.test(entry) && decoded(entry).includes(REPLACEMENT));
  if (process.platform !== "linux" || (!damagedArgument && damagedEntries.length + ignored.length === 0)) return argv;

  const originals = damagedArgument ? readOwn("cmdline").split("\0") : [];
  const lines = ignored.map((name) => `trap '' ${name.slice(3)}`);
  const words = argv.map((arg, index) => {
    const at = arg.includes(REPLACEMENT) ? originals.findIndex((bytes) => decoded(bytes) === arg) : -1;
    if (at < 0) return `"\${${index + 1}}"`;
    lines.push(assign(`cartoon_${index}`, originals.splice(at, 1)[0]));
    return `"$cartoon_${index}"`;
  });
  for (const entry of damagedEntries) {
    const [, name, bytes] = /^([A-Za-z_]\w*)=([^]*)/.exec(entry) ?? [];
    if (name) lines.push(assign(name, bytes), `export ${name}`);
  }
  if (process.env.PWD === undefined) lines.push("unset PWD");
  return ["/bin/sh", "-c", [...lines, `exec ${words.join(" ")}`].join("\n"), "cartoon", ...argv];
}

/** The closing dot keeps trailing newlines, which a substitution would drop. */
function assign(name: string, bytes: string): string {
  const octal = bytes.replace(/[^\w ]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `${name}=$(printf ${shellQuote(`${octal}.`)}); ${name}=\${${name}%.}`;
}
