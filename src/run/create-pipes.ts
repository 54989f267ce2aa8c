import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { nativePipe } from "../runtime/native.ts";

export interface Pipe {
  read: number;
  write: number;
}

/** Real pipes. The runtimes' own are sockets, on which a child's `echo x > /dev/stdout` fails. */
export function createPipes(count: number): Pipe[] {
  const ends = Array.from({ length: count }, nativePipe);
  return ends.every((pair) => pair !== undefined) ? ends.map(([read, write]) => ({ read, write })) : fifos(count);
}

function fifos(count: number): Pipe[] {
  const folder = mkdtempSync(join(tmpdir(), "cartoon-"));
  try {
    const paths = Array.from({ length: count }, (_, index) => join(folder, String(index)));
    execFileSync("mkfifo", paths, { stdio: "ignore", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    return paths.map((path) => {
      // Opening one end waits for the other, unless both are open already.
      const both = openSync(path, constants.O_RDWR);
      const pipe = { read: openSync(path, constants.O_RDONLY), write: openSync(path, constants.O_WRONLY) };
      closeSync(both);
      return pipe;
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
