// Runs inside a network namespace: starts the mock model and one client, and prints what the model was shown.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { startMockModel } from "./mock-model.ts";

const { argv, env, commands, files } = JSON.parse(process.argv[2]);
const finish = () => process.stdout.write(JSON.stringify(seen), () => process.exit());
// Some clients take long to wind down, and nothing after the last result matters.
const { url, seen } = await startMockModel(commands, finish);
const withUrl = (value) => JSON.parse(JSON.stringify(value).replaceAll("<model>", url));
for (const [path, text] of files) writeFileSync(path, withUrl(text));
const [program, ...args] = withUrl(argv);
spawn(program, args, { env: withUrl(env), stdio: ["ignore", 2, 2], timeout: 150_000 }).on("exit", finish);
