import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { ADAPTERS } from "../../../adapters/mod.ts";
import type { Report, SideFile } from "../../../adapters/types.ts";
import { argumentsTo } from "../../shell/launchers.ts";
import { programName, unwrap } from "../../shell/launchers.ts";
import { findUpwards } from "../../config/load-config.ts";

/** A command with the flag for a side file added. */
export interface Injection {
  argv: string[];
  trace: RegExp | undefined;
  /** Text that is in every mention of the side file, and nowhere else. */
  marker: string;
  /** What the tool wrote. Nothing where it wrote no usable file: the printed text still stands. */
  read(): Promise<Report[]>;
  remove(): void;
}

/** Launchers behind which the tool has another user, environment or configuration than the one that we can see. */
const OPAQUE_LAUNCHERS = new Set(["sudo", "env", "--directory", "--project", "-w", "--workspace"]);

/** Adds a side file to a direct call of a tool that has one. */
export async function injectSideFile(argv: readonly string[], cwd: string): Promise<Injection | undefined> {
  const call = unwrap(argv);
  for (const entry of ADAPTERS) {
    const args = argumentsTo(entry.commands, call);
    const head = args && argv.slice(0, argv.length - args.length);
    if (!head || head.some((word) => OPAQUE_LAUNCHERS.has(programName(word)))) continue;
    const { sideFile } = await entry.load();
    if (!sideFile) continue;

    const folder = mkdtempSync(join(tmpdir(), "cartoon-"));
    const remove = () => rmSync(folder, { recursive: true, force: true });
    const readConfig = (name: string) =>
      (isAbsolute(name) ? findUpwards("/", name) : findUpwards(cwd, name)).map((path) => readFileSync(path, "utf8"));
    let injected: string[] | undefined;
    try {
      injected = sideFile.inject({ args, env: process.env, readConfig }, folder);
    } finally {
      if (!injected) remove();
    }
    const read = () => readAll(sideFile, folder);
    return injected && { argv: [...head, ...injected], trace: sideFile.trace, marker: basename(folder), read, remove };
  }
}

async function readAll(sideFile: SideFile, folder: string): Promise<Report[]> {
  const reports: Report[] = [];
  for (const name of readdirSync(folder).sort()) {
    try {
      const path = join(folder, name);
      const [program, ...args] = sideFile.extract?.(path) ?? [];
      const bytes = program
        ? execFileSync(program, args, { stdio: ["ignore", "pipe", "ignore"], timeout: 30_000, maxBuffer: 1 << 28 })
        : readFileSync(path);
      reports.push(await sideFile.read(bytes.toString()));
    } catch { /* A run that died leaves half a file. */ }
  }
  return reports;
}
