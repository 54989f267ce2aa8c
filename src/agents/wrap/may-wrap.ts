import { devCommands, type WrapConfig } from "./dev-commands.ts";

/** Whether a shell string so much as names a dev-loop program. It spares all others the shell parser. */
export function mayWrap(script: string, config: WrapConfig): boolean {
  const programs = `\n${devCommands(config).join(" \n")} `.replaceAll("/", "\n");
  return script.split(/[\s;&|()'"\\/@]/).some((word) => programs.includes(`\n${word} `));
}
