// What the conformance suite runs for a scenario: the commands that a user would type, with curl as the browser.
import { spawnSync } from "node:child_process";

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const oauth = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
};
const [cartoon, url] = process.argv.slice(2);
const env = { ...process.env, BROWSER: "curl -sL", MCPTOON_SERVERS: JSON.stringify({ s: { url, oauth } }) };

// A scenario ends only once its streams are closed.
process.on("exit", () => spawnSync(cartoon, ["mcp", "stop"]));

/** Runs a command, and takes its advice to log in up to twice. */
function mcp(args, logins = 2) {
  const { stdout, stderr, status } = spawnSync(cartoon, ["mcp", ...args, "--timeout=10"], { env, encoding: "utf8" });
  console.error(stderr);
  const advice = /cartoon mcp login s(?: --scope '?([^'\n]+))?/.exec(stderr);
  if (advice && logins > 0) {
    mcp(["login", "s", ...advice[1] ? ["--scope", advice[1]] : []], 0);
    return mcp(args, logins - 1);
  }
  if (status !== 0) process.exit(1);
  return stdout;
}

for (const { name } of JSON.parse(mcp(["manifest", "s", "--json"])).s) {
  mcp(["call", "s", name, ...name === "add_numbers" ? ["a=2", "b=3"] : []]);
}
