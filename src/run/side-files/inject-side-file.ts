import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { SIDE_FILES } from "../../../adapters/apple/side-files.ts";
import type { Report, SideFile } from "../../../adapters/types.ts";
import { argumentsTo, programName, unwrap } from "../../shell/launchers.ts";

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

/** Adds a side file to a direct call of a tool that has one. */
export function injectSideFile(argv: readonly string[]): Injection | undefined {
  const call = unwrap(argv);
  for (const [command, sideFile] of Object.entries(SIDE_FILES)) {
    const args = argumentsTo([command], call);
    const head = args && argv.slice(0, argv.length - args.length);
    // Under sudo, the file would not be ours to read and remove.
    if (!head || head.some((word) => programName(word) === "sudo")) continue;

    const folder = makeFolder();
    if (!folder) return undefined;
    const remove = () => rmSync(folder, { recursive: true, force: true });
    const injected = sideFile.inject(args, folder);
    if (!injected) remove();
    const read = () => readAll(sideFile, folder);
    return injected && { argv: [...head, ...injected], trace: sideFile.trace, marker: basename(folder), read, remove };
  }
}

/** Without a place for the file, the command runs as typed. */
function makeFolder(): string | undefined {
  try {
    return mkdtempSync(join(tmpdir(), "cartoon-"));
  } catch {
    return undefined;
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
