// Puts the binary in the launcher's place, so that no Node starts in front of it. This runs before npm links commands,
// and the name ends in .exe everywhere: that way npm's shim for Windows starts the binary too.
import { linkSync, renameSync } from "node:fs";
import { messageOf } from "../src/text/message-of.ts";
import { findBinary } from "./find-binary.ts";

const COMMAND = "bin/cartoon.exe";

try {
  linkSync(findBinary(), `${COMMAND}.new`);
  renameSync(`${COMMAND}.new`, COMMAND);
} catch (error) {
  // The library needs no binary, so the install goes on.
  console.warn(`cartoon: keeping the launcher: ${messageOf(error)}`);
}
