// Records the transcripts in this folder again: npx bun test/discover/record.ts
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { Sandbox } from "../helpers/sandbox.ts";
import { SESSIONS } from "./sessions.ts";

const FOLDERS = { claude: ".claude/projects", codex: ".codex/sessions" };

/** A client also records its prompts, its tools' descriptions and facts of the machine, which are not ours to keep. */
function withoutPrompts(line) {
  const record = JSON.parse(line);
  const { type, timestamp, payload } = record;
  if (type === "user" || type === "assistant") {
    return /"name":"Agent"|"agentType"/.test(line)
      ? JSON.stringify({ type, timestamp, message: { content: "" } })
      : line;
  }
  if (/_call(?:_output)?$/.test(payload?.type) || payload?.item?.type === "CommandExecution") return line;
  const item = payload?.item && { type: payload.item.type };
  return JSON.stringify({ type, timestamp, payload: payload && { type: payload.type, cwd: payload.cwd, item } });
}

for (const [name, folder] of Object.entries(FOLDERS)) {
  const box = new Sandbox();
  await SESSIONS[name](box);
  const slug = (path) => path.replace(/\W/g, "-");
  const anonymous = (text) =>
    text.replaceAll(box.home, "/home/user").replaceAll(box.folder, "/work").replaceAll(slug(box.folder), "-work")
      .replaceAll(installToolchain("python").folder, "/venv");
  const target = join(import.meta.dirname, "transcripts", name);
  rmSync(target, { recursive: true, force: true });
  for (const path of readdirSync(join(box.home, folder), { recursive: true })) {
    if (!/\.(?:jsonl|txt)$/.test(path)) continue;
    const text = anonymous(readFileSync(join(box.home, folder, path), "utf8"));
    const copy = join(target, anonymous(path));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, path.endsWith(".txt") ? text : text.replace(/^.+/gm, withoutPrompts));
  }
  rmSync(box.folder, { recursive: true });
}
