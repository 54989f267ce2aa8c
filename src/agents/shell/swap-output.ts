import { spawnSync } from "node:child_process";
import { fstatSync, ftruncateSync, readdirSync, readFileSync, type Stats, statSync, writeSync } from "node:fs";

/** A larger file stays as it is. */
const LARGEST_BYTES = 64 << 20;

const STDOUT = 1;
const LSOF_MS = 5000;

/** A process whose stdout or stderr is our output file. */
interface Writer {
  pid: number;
  /** A path from which the file can be read. */
  path: string;
}

/**
 * Replaces the file behind stdout, which the parent shell has finished with, by what `reduce` makes of it. It stays as
 * it is while anything else could still write to it. `procPath` is the file's name under /proc, where there is one.
 */
export async function swapOutput(
  procPath: string | undefined,
  reduce: (output: Buffer, isStillWhole: () => boolean) => Promise<string | undefined>,
): Promise<void> {
  const file = fstatSync(STDOUT);
  if (!file.isFile() || file.size > LARGEST_BYTES) return;
  const writers = procPath ? writersInProc(file) : writersByLsof(file);
  // The shell waits for us, and on Linux a sandbox's launchers wait for the shell.
  const family = procPath ? lineageInProc("self") : [process.pid, process.ppid];
  const own = writers.find(({ pid }) => pid === family[0]);
  if (!own || writers.some(({ pid }) => !family.includes(pid))) return;

  const output = readFileSync(own.path);
  const isStillWhole = () => fstatSync(STDOUT).size === output.length;
  const text = await reduce(output, isStillWhole);
  if (text === undefined || !isStillWhole()) return;
  const bytes = Buffer.from(text);
  ftruncateSync(STDOUT, 0);
  for (let at = 0; at < bytes.length;) at += writeSync(STDOUT, bytes, at, bytes.length - at, at);
}

function writersInProc(file: Stats): Writer[] {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids.flatMap((pid) => [1, 2].map((fd) => ({ pid, path: `/proc/${pid}/fd/${fd}` })))
    .filter(({ path }) => leadsTo(path, file));
}

/** lsof is part of macOS. */
function writersByLsof(file: Stats): Writer[] {
  const { stdout } = spawnSync("lsof", ["-wnP", "-a", "-u", String(process.getuid!()), "-d", "1,2", "-F", "pin"], {
    encoding: "utf8",
    timeout: LSOF_MS,
    env: { PATH: "/usr/sbin:/usr/bin:/bin" },
  });
  return (stdout ?? "").split(/^p/m).flatMap((record) => {
    const paths = [...record.matchAll(new RegExp(`^i${file.ino}\nn(.+)`, "gm"))].map(([, path]) => path);
    return paths.filter((path) => leadsTo(path, file)).map((path) => ({ pid: parseInt(record), path }));
  });
}

function leadsTo(path: string, file: Stats): boolean {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    return found?.ino === file.ino && found.dev === file.dev;
  } catch {
    // It is another user's process.
    return false;
  }
}

/** A process and its ancestors. In Claude Code's sandbox, /proc numbers them otherwise than they do themselves. */
function lineageInProc(name: string): number[] {
  const [, pid, parent] = /^Pid:\s*(\d+)\nPPid:\s*(\d+)/m.exec(readFileSync(`/proc/${name}/status`, "latin1"))!;
  return [Number(pid), ...parent === "0" ? [] : lineageInProc(parent)];
}
