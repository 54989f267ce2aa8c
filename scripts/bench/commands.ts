// npm run bench -- commands [<scale>…]: the features that wrap no command, at growing sizes.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { loadCases } from "../fixtures/cases.ts";
import { recordedOutput } from "../fixtures/reduce-case.ts";
import { installToolchain } from "../fixtures/toolchain.ts";
import { nestedJson } from "../sample-output.ts";
import { CARTOON, printTable, Scratch } from "./support/measure.ts";
import { installOwnAdapter, recordFeature, SCALES } from "./support/real-outputs.ts";

const ROUNDS = 5;

/** What to run, with the bytes that it has to read. */
interface Work {
  args: string[];
  input?: string;
  bytes: number;
}

const WORKLOADS: Record<string, (scratch: Scratch, scale: number) => Work> = {
  "`--tools` hook: an MCP result": (scratch, scale) =>
    ownToolResult(scratch, "mcp__cluster__pods", [{ type: "text", text: nestedJson(10 * scale) }]),
  "`--tools` hook: a Grep result": (scratch, scale) =>
    ownToolResult(scratch, "Grep", { mode: "content", content: recordFeature(scratch, "A search", scale) }),
  "`mcp call`: a folder's tree"(scratch, scale) {
    const files = Array.from(
      { length: 100 * scale },
      (_, at) => scratch.write(`tree${scale}/part${at >> 4}/${at}.ts`, ""),
    );
    const args = ["mcp", "call", "files", "directory_tree", `path=${join(files[0], "../..")}`];
    return { args, bytes: scratch.output([CARTOON, ...args, "--raw"]).length };
  },
  "`adapters check` on a log"(scratch, scale) {
    const log = recordFeature(scratch, "An adapter of your own", scale);
    return {
      args: ["adapters", "check", installOwnAdapter(scratch), scratch.write("check.log", log)],
      bytes: log.length,
    };
  },
  "`discover`": (scratch, scale) => ({ args: ["discover"], bytes: writeHistory(scratch, 1000 * scale) }),
};

export default function commands(...scales: string[]): void {
  const chosen = scales.length > 0 ? scales.map(Number) : SCALES;
  const rows = Object.entries(WORKLOADS).map(([title, prepare]) => {
    const scratch = new Scratch();
    const server = join(installToolchain("mcp").folder, "bin/mcp-server-filesystem");
    scratch.output([CARTOON, "mcp", "add", "files", "--stdio", server, scratch.folder]);
    const cells = chosen.map((scale) => {
      const { args, input, bytes } = prepare(scratch, scale);
      const [ms] = scratch.medianMs([[CARTOON, ...args]], ROUNDS, input);
      return `${Math.round(ms)} ms for ${Math.round(bytes / 1000).toLocaleString("en")} KB`;
    });
    scratch.output([CARTOON, "mcp", "stop"]);
    return [title, ...cells];
  });
  printTable(["Median", ...chosen.map((scale) => `×${scale}`)], rows);
}

function ownToolResult({ folder: cwd }: Scratch, tool_name: string, tool_response: object): Work {
  const input = JSON.stringify({ hook_event_name: "PostToolUse", cwd, tool_name, tool_input: {}, tool_response });
  return { args: ["hook", "claude", "--tools"], input, bytes: input.length };
}

/** Writes Claude Code sessions of a hundred calls each, which replay the recorded runs in turn. Gives their size. */
function writeHistory(scratch: Scratch, calls: number): number {
  const runs = loadCases().map((fixture) => ({ command: fixture.command, content: recordedOutput(fixture) }));
  const common = { timestamp: new Date().toJSON(), cwd: scratch.folder };
  const recordsOf = (at: number) => {
    const [{ command, content }, id] = [runs[at % runs.length], `call-${at}`];
    return [
      {
        ...common,
        type: "assistant",
        message: { content: [{ type: "tool_use", id, name: "Bash", input: { command } }] },
      },
      { ...common, type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content }] } },
    ].map((record) => `${JSON.stringify(record)}\n`).join("");
  };
  rmSync(join(scratch.folder, ".claude"), { recursive: true, force: true });
  let bytes = 0;
  for (let first = 0; first < calls; first += 100) {
    const session = Array.from({ length: 100 }, (_, at) => recordsOf(first + at)).join("");
    scratch.write(`.claude/projects/shop/${first}.jsonl`, session);
    bytes += session.length;
  }
  return bytes;
}
