import { messageOf } from "../text/message-of.ts";
import { notice, print } from "./output.ts";
import { HelpRequest, UsageError } from "./spec.ts";

/** Prints what ended a command early, and resolves to the exit status. */
export async function reportError(error: unknown): Promise<number> {
  if (error instanceof HelpRequest) {
    await print(await (await import("./help.ts")).helpText(error.spec));
    return 0;
  }
  await notice(messageOf(error));
  return error instanceof UsageError ? 2 : 1;
}
