import { type Edit, ownFile } from "../settings/edit.ts";

/** Some agents' hooks are modules in their own process. Such a module hands each result to the hook line. */
export function pluginEdit(path: string, title: string, line: string, tools: readonly string[], source: string): Edit {
  const header = `// cartoon's plugin for ${title}. This file is generated.`;
  const content = `${header}
import { execFile } from "node:child_process";

const LINE = ${JSON.stringify(line)};
const TOOLS = ${JSON.stringify(tools)};

// It never throws, since the agent would show the error in place of the result.
function ask(payload, timeout = 30000) {
  return new Promise((resolve) => {
    const child = execFile("/bin/sh", ["-c", LINE], { timeout, killSignal: "SIGKILL" }, (_, reply) => resolve(reply));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).then(JSON.parse).catch(() => undefined);
}

${source}`;
  return {
    ...ownFile(path, header, content),
    hookLines: (text) => [JSON.parse(/^const LINE = (".*");\r?$/m.exec(text)?.[1] ?? '""')],
  };
}
