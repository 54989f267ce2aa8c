#!/usr/bin/env node
// Stands in for the binary where install.ts has not run. It treats cartoon as cartoon treats a command.
import { exitLike } from "../src/cli/exit.ts";
import { notice } from "../src/cli/output.ts";
import { runCommand } from "../src/run/run-command.ts";
import { messageOf } from "../src/text/message-of.ts";
import { findBinary } from "./find-binary.ts";

async function launch(): Promise<never> {
  try {
    return exitLike(
      await runCommand([findBinary(), ...process.argv.slice(2)], {
        descriptors: [],
      }),
    );
  } catch (error) {
    await notice(messageOf(error));
    process.exit(1);
  }
}

launch();
