import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { editServers } from "../../../src/mcp/config/edit-servers.ts";
import { entriesOf } from "../../../src/mcp/config/load-servers.ts";
import { clientServers } from "../../../src/mcp/config/other-clients.ts";
import { parseSettings, readSettingsText, serversIn } from "../../../src/mcp/config/read-settings.ts";
import { targetOf } from "../../../src/mcp/config/target.ts";
import { redact, secretsOf } from "../../../src/mcp/secrets.ts";
import { reshape } from "../reshape.ts";
import { asJson, refusing, type Target } from "../target.ts";

const LOCAL = { command: ["npx", "shop"], args: ["--token=s3cret-A1"], env: { KEY: "${KEY:-k3y-B2-k3y}" }, timeout: 5 };
const HOSTED = {
  type: "http",
  url: "https://me:pa55-C3@shop.test/mcp?key=abcd1",
  headers: { Authorization: "Bearer x1y2" },
};

const JSON_FILES = [
  ...asJson({ servers: { local: LOCAL, hosted: HOSTED } }),
  ...asJson({ projects: { "/project": { mcpServers: { local: LOCAL } } }, mcp: { servers: { hosted: HOSTED } } }),
  ...asJson({ mcp_servers: { a: { url: HOSTED.url, env_http_headers: { A: "HOME" }, bearer_token_env_var: "HOME" } } }),
  `// mine\r\n{\r\n  "mcpServers": {\r\n    "local": ${JSON.stringify(LOCAL)}, // keep\r\n  },\r\n}\r\n`,
];

const TOML_FILES = [
  '[mcp_servers.local]\ncommand = "npx"\nargs = ["shop", 1]\nenv = { KEY = "k3y-B2-k3y" }\ncwd = "sub"\n',
  '[servers.hosted]\nurl = "https://shop.test/mcp"\nbearer_token_env_var = "HOME"\n[servers.hosted.http_headers]\nA = "b"\n',
];

/** Each server of a file is refused with a reason or can be started, and its credentials can be hidden. */
async function checkServers(text: string, path: string): Promise<void> {
  const servers = await refusing(async () => clientServers(await parseSettings(text, path), path, "/project"));
  for (const entry of entriesOf(servers ?? [], path)) {
    const target = await refusing(() => targetOf(entry, "/project"));
    if (!target) continue;
    const { command, url, env, headers } = target;
    assert.ok(command.length > 0 !== url.length > 0);
    for (const word of [...command, ...Object.values({ ...env, ...headers })]) assert.doesNotMatch(word, /\[object/);
    const secrets = secretsOf([target]);
    for (const secret of secrets.keys()) assert.notEqual(redact(secret, secrets), secret);
  }
}

/** The files that name MCP servers: ours, and those of other clients. */
export const MCP_CONFIG: Target[] = [
  { name: "mcp-json", samples: JSON_FILES, damage: reshape, check: (text) => checkServers(text, "mcp.json") },
  { name: "mcp-toml", samples: TOML_FILES, check: (text) => checkServers(text, "config.toml") },
  {
    name: "mcp-edit",
    samples: JSON_FILES,
    damage: reshape,
    async check(text, dice, folder) {
      const path = join(folder, "config.json");
      const servers = async () => new Map(serversIn(await parseSettings(readSettingsText(path), path), path));
      writeFileSync(path, text);
      const wanted = await refusing(servers);
      const [name, server] = [dice.pick(["local", "hosted", "new"]), dice.pick([{ command: "x" }, undefined])];
      if (!server && !wanted?.has(name)) return;
      if (!await refusing(() => editServers(path, () => [[name, server]]))) {
        return assert.deepEqual([wanted, readFileSync(path, "utf8")], [undefined, text]);
      }
      if (server) wanted!.set(name, server);
      else wanted!.delete(name);
      assert.equal(JSON.stringify([...await servers()].sort(byName)), JSON.stringify([...wanted!].sort(byName)));
    },
  },
];

const byName = ([a]: [string, unknown], [b]: [string, unknown]) => a < b ? -1 : 1;
