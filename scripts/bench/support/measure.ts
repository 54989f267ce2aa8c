import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile, ROOT } from "../../compile.ts";
import { installToolchain } from "../../fixtures/toolchain.ts";

export const CARTOON = join(ROOT, "dist/cartoon");

/** A profiled run is ended after this long. */
export const GIVE_UP_SECONDS = 30;

/** A program of the peers' toolchain: `rust-cartoon`, `tokenjuice`, `mcptoon` or `mcporter`. */
export function peer(name: string): string {
  return join(installToolchain("peers").folder, "bin", name);
}

export function rtk(): string {
  return join(installToolchain("rtk").folder, "bin/rtk");
}

/** A temporary folder that is also the home of everything run in it. It is removed when the benchmark ends. */
export class Scratch {
  readonly folder = mkdtempSync(join(tmpdir(), "bench-"));
  readonly env: Record<string, string> = {
    HOME: this.folder,
    PATH: process.env.PATH!,
    LANG: "C.UTF-8",
    RTK_TELEMETRY_DISABLED: "1",
  };

  constructor() {
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true }));
  }

  write(name: string, content: string | Uint8Array, mode = 0o644): string {
    const path = join(this.folder, name);
    mkdirSync(join(path, ".."), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** A program that prints the file which it is given. Not `cat` itself, which is a viewer. */
  emitter(): string {
    return this.write("emit", '#!/bin/sh\nexec cat "$1"\n', 0o755);
  }

  /** Compiles a bare program in the way that cartoon is compiled: the floor for a time. */
  bareProgram(name: string, source: string): string {
    compile(this.write(`${name}.ts`, source), join(this.folder, name));
    return join(this.folder, name);
  }

  /** What a command prints on both streams. */
  output([program, ...args]: readonly string[], input = ""): string {
    const options = { cwd: this.folder, env: this.env, input, encoding: "utf8", maxBuffer: 1 << 30 } as const;
    const { stdout, stderr } = spawnSync(program, args, options);
    return stdout + stderr;
  }

  /** Each command's median wall time in milliseconds. They take turns, so that a busy moment hits all alike. */
  medianMs(commands: readonly (readonly string[])[], rounds: number, input?: string): number[] {
    const samples = commands.map((): number[] => []);
    for (let round = -1; round < rounds; round++) {
      commands.forEach(([program, ...args], index) => {
        const start = performance.now();
        const stdin = input === undefined ? "ignore" : "pipe";
        const { error } = spawnSync(program, args, {
          cwd: this.folder,
          env: this.env,
          input,
          stdio: [stdin, "ignore", "ignore"],
        });
        if (error && !error.message.includes("EPIPE")) throw error;
        if (round >= 0) samples[index].push(performance.now() - start);
      });
    }
    return samples.map(median);
  }

  /** Of three runs, the one of middling time. One that had to be ended is not tried again. */
  medianProfile(command: readonly string[]): { ms: number; megabytes: number } {
    const first = this.profile(command);
    if (first.ms > GIVE_UP_SECONDS * 1000) return first;
    return [first, this.profile(command), this.profile(command)].sort((a, b) => a.ms - b.ms)[1];
  }

  /** One run's wall time and peak memory, by GNU time. */
  profile(command: readonly string[]): { ms: number; megabytes: number } {
    const report = join(this.folder, "time.txt");
    const start = performance.now();
    const options = { cwd: this.folder, env: this.env, stdio: "ignore" } as const;
    const { error } = spawnSync("/usr/bin/time", [
      "-f",
      "%M",
      "-o",
      report,
      "timeout",
      String(GIVE_UP_SECONDS),
      ...command,
    ], options);
    if (error) throw error;
    const ms = performance.now() - start;
    return { ms, megabytes: Number(readFileSync(report, "utf8").trim().split("\n").at(-1)) / 1024 };
  }
}

export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const cells of [header, header.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
