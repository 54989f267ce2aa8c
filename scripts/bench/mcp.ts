import { join } from "node:path";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { ROOT } from "../compile.ts";
import { installToolchain } from "../fixtures/toolchain.ts";
import { CARTOON, peer, printTable, Scratch } from "./support/measure.ts";

const ROUNDS = 15;
const mcp = (...args: string[]) => [CARTOON, "mcp", ...args];

/** `cartoon mcp` beside mcptoon and mcporter, on the three reference servers. */
export default function (): void {
  const scratch = new Scratch();
  const program = (name: string) => join(installToolchain("mcp").folder, "bin", `mcp-server-${name}`);
  const servers = {
    everything: { command: program("everything"), args: [] },
    filesystem: { command: program("filesystem"), args: [ROOT] },
    memory: { command: program("memory"), args: [], env: { MEMORY_FILE_PATH: join(scratch.folder, "graph.jsonl") } },
  };
  scratch.write(".mcptoon/config.json", JSON.stringify({ servers }));
  // mcporter keeps a server warm only where its entry says so.
  const kept = Object.entries(servers).map(([name, server]) => [name, { ...server, lifecycle: "keep-alive" }]);
  scratch.write(".mcporter/mcporter.json", JSON.stringify({ mcpServers: Object.fromEntries(kept), imports: [] }));
  try {
    printTimes(scratch);
    printSizes(scratch);
  } finally {
    scratch.output(mcp("stop"));
    scratch.output([peer("mcporter"), "daemon", "stop"]);
  }
}

function printTimes(scratch: Scratch): void {
  const echo = ["call", "everything", "echo", '{"message":"hi"}'];
  const calls = [mcp(...echo), [peer("mcptoon"), ...echo], [peer("mcporter"), "call", "everything.echo", "message=hi"]];
  const manifests = [mcp("manifest"), [peer("mcptoon"), "manifest"], [peer("mcporter"), "list"]];
  for (const command of [...calls, ...manifests]) {
    const output = scratch.output(command);
    if (!(calls.includes(command) ? /Echo: hi/ : /memory/).test(output)) {
      throw new Error(`${command.join(" ")}: ${output}`);
    }
  }
  // The tool answers "Stopped" only on a server that has been called before.
  const toggle = [peer("mcporter"), "call", "everything.toggle-simulated-logging"];
  if (!/Started[^]*Stopped/.test(scratch.output(toggle) + scratch.output(toggle))) {
    throw new Error("mcporter is not warm");
  }
  const row = (name: string, [own, ...peers]: number[]) => {
    return [name, ...[own, ...peers].map((ms) => ms.toFixed(1)), `${(Math.min(...peers) / own).toFixed(1)}×`];
  };
  const cool = ["sh", "-c", '"$0" mcp stop; rm -r .cache/cartoon; "$1" daemon stop', CARTOON, peer("mcporter")];
  printTable(["Median ms", "cartoon", "mcptoon", "mcporter", "Against the faster peer"], [
    row("Warm call", scratch.medianMs(calls, ROUNDS)),
    row("Cached manifest", scratch.medianMs(manifests, ROUNDS)),
    row("Cold call", scratch.medianMs([...calls, cool], ROUNDS).slice(0, 3)),
  ]);
}

function printSizes(scratch: Scratch): void {
  const names = Array.from({ length: 40 }, (_, index) => `service-${index}`);
  const entities = names.map((name, index) => {
    return { name, entityType: "service", observations: [`listens on port ${8000 + index}`, "written in Go"] };
  });
  const relations = names.slice(1).map((from, index) => ({ from, to: names[index], relationType: "calls" }));
  scratch.output(mcp("call", "memory", "create_entities", JSON.stringify({ entities })));
  scratch.output(mcp("call", "memory", "create_relations", JSON.stringify({ relations })));

  const row = (name: string, sent: string, shown: string) => {
    // A native client sends JSON minified, so the white space of the server's text is no saving.
    const [before, after] = [JSON.stringify(JSON.parse(sent)), shown.trimEnd()].map((text) => countTokens(text));
    return [name, before, after, `${(100 - 100 * after / before).toFixed(1)}%`];
  };
  const result = (...call: string[]) =>
    row(call[1], scratch.output(mcp("call", ...call, "--raw")), scratch.output(mcp("call", ...call, "--full")));
  printTable(["Tokens", "Minified JSON", "cartoon", "Saved"], [
    row("Names against tools/list", scratch.output(mcp("manifest", "--json")), scratch.output(mcp("manifest"))),
    result("memory", "read_graph"),
    result("memory", "search_nodes", "query=service-1"),
    result("filesystem", "directory_tree", `path=${join(ROOT, "src")}`),
  ]);
}
