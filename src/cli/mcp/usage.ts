import { groupBy } from "../../collections.ts";
import { encodeResult } from "../../mcp/results/render.ts";
import type { LedgerEntry } from "../../store/ledger.ts";
import { readLedger, sumCounters } from "../../store/read-ledger.ts";
import type { Flags } from "../parse-flags.ts";
import { Display } from "./display.ts";

export async function run(flags: Flags): Promise<number> {
  const display = await Display.open(flags);
  const [named] = flags.operands;
  const calls = readLedger().filter(({ kind, command }) =>
    kind === "mcp" && command.includes(":") && (named === undefined || command.startsWith(`${named}:`))
  );
  const servers = totalsBy(calls, ({ command }) => command.split(":")[0]).map(([server, totals]) => ({
    server,
    ...totals,
  }));
  const tools = totalsBy(calls, ({ command }) => command).map(([tool, totals]) => ({ tool, ...totals }));
  const { shown, omitted } = display.first(tools, "tool");
  const data = () => ({ ...totalsOf(calls), servers, tools: shown });
  const lines = () => calls.length > 0 ? encodeResult(data(), { toon: true }).split("\n") : ["calls: 0"];
  return display.list({ lines, names: () => shown.map(({ tool }) => tool), data, omitted });
}

function totalsOf(entries: LedgerEntry[]) {
  const { runs, failed, tokensIn, tokensOut } = sumCounters(entries);
  const success = `${runs > 0 ? Math.floor(1000 * (runs - failed) / runs) / 10 : 100}%`;
  return { calls: runs, failed, success, tokens_in: tokensIn, tokens_out: tokensOut };
}

/** The most called first. */
function totalsBy(entries: LedgerEntry[], keyOf: (entry: LedgerEntry) => string) {
  const groups = groupBy(entries, keyOf);
  return [...groups].map(([key, group]) => [key, totalsOf(group)] as const).sort((a, b) => b[1].calls - a[1].calls);
}
