import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../config/paths.ts";
import { digest } from "../../store/digest.ts";
import { privateFolder } from "../../store/private-files.ts";
import { stateFolders, writeState } from "../../store/state-folders.ts";
import type { WarmServer } from "../connection/pool.ts";
import { dial } from "./dial.ts";

/** macOS has room for 104 bytes. */
const MAX_PATH_BYTES = 103;
/** A runtime reads these once, so callers that differ in them cannot share a process. */
const NETWORK = /^(?:(?:https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(?:FILE|DIR))$/i;

const prefix = (): string => digest(stateFolder()).slice(0, 8);

/** Where the background process listens, in a folder that only the user can enter. Throws where there is none. */
export function socketPath(): string {
  const network = Object.keys(process.env).filter((name) => NETWORK.test(name)).sort();
  const name = `${prefix()}${digest(network.map((key) => [key, process.env[key]])).slice(0, 6)}.sock`;
  return writeState(({ path }) => {
    if (Buffer.byteLength(join(path, "mcp", name)) > MAX_PATH_BYTES) {
      throw new Error(`${path} is too long for a socket`);
    }
    const folder = privateFolder(path, "mcp");
    chmodSync(folder, 0o700);
    return join(folder, name);
  });
}

/** The sockets of this user's background processes, whatever their network settings. */
function socketPaths(): string[] {
  return stateFolders().map(({ path }) => join(path, "mcp")).filter(existsSync).flatMap((folder) =>
    readdirSync(folder).filter((name) => name.startsWith(prefix()) && name.endsWith(".sock"))
      .map((name) => join(folder, name))
  );
}

/** Ends the warm servers of one name, or all of them and the background process. Resolves to whether that was running. */
export async function stopServers(server?: string): Promise<boolean> {
  const answers = await Promise.all(socketPaths().map(async (path) => (await dial(path))?.ask({ stop: { server } })));
  return answers.some(Boolean);
}

/** The servers of each background process. Undefined stands for a process of a version that cannot tell. */
export async function warmServers(): Promise<(WarmServer[] | undefined)[]> {
  const answers = await Promise.all(socketPaths().map(async (path) => (await dial(path))?.ask({ status: true })));
  return answers.filter((answer) => answer !== undefined).map(({ result }) => result as WarmServer[] | undefined);
}
