import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { configFolder } from "../config/paths.ts";
import { messageOf } from "../text/message-of.ts";
import { userFolder } from "./config/paths.ts";
import { register } from "./handlers.ts";

const MODULE = /^([^._].*?)(?<!\.d|\.test)\.m?[jt]s$/;

/** Registers the modules in the user's `handlers` folders, never a project's. Resolves to a warning for each bad one. */
export async function loadHandlers(): Promise<string[]> {
  const warnings: string[] = [];
  for (const folder of [userFolder(), configFolder()].map((parent) => join(parent, "handlers")).filter(existsSync)) {
    for (const file of readdirSync(folder).sort()) {
      const name = MODULE.exec(file)?.[1];
      if (!name) continue;
      const path = join(folder, file);
      try {
        // Loaded here, since few have a handler and every command would pay for it.
        const { pathToFileURL } = await import("node:url");
        const { default: handler, server = name, aliases = [], tools } = await import(pathToFileURL(path).href);
        if (typeof handler !== "function") throw new Error("its default export is not a function");
        register([server, aliases].flat(), handler, tools);
      } catch (error) {
        warnings.push(`${path} could not be loaded: ${messageOf(error)}`);
        // Calls that were meant for it must not reach the server instead.
        register(name, () => Promise.reject(error));
      }
    }
  }
  return warnings;
}
