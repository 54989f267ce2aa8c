import assert from "node:assert/strict";
import { pytestLog } from "../../scripts/sample-output.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

sandboxTest("logs shows streams, ranges and tags", async (box) => {
  await box.cartoon(["--tag", "a", "--tag", "b", "sh", "-c", "seq 5; seq 11 13 >&2"]);
  await box.cartoon(["echo", "later"]);
  const logs = async (...args) => (await box.cartoon(["logs", ...args])).stdout;
  assert.equal(await logs("--last"), "later\n");
  assert.equal(await logs("--last", "--tag", "b", "--stderr"), "11\n12\n13\n");
  assert.equal(await logs("1", "--lines", "4-6"), "4\n5\n11\n");
  assert.equal(await logs("1", "--stderr", "--lines", "2"), "12\n");
  assert.match(await logs("--tag", "a"), /^runs\[1\]\{id,started,exit,command,tags\}:\n {2}1,.*,a b\n$/);
  assert.equal((await box.cartoon(["logs", "1", "--lines", "9-2"])).status, 2);
  assert.match((await box.cartoon(["logs", "../1"])).stderr, /there is no run/);
});

sandboxTest("logs grep numbers its lines, gives context, and counts what it leaves out", async (box) => {
  await box.cartoon(["seq", "1000"]);
  const grep = (...args) => box.cartoon(["logs", "grep", ...args]);
  assert.equal((await grep("^(7|500)$", "1", "-C", "1")).stdout, "6-6\n7:7\n8-8\n--\n499-499\n500:500\n501-501\n");
  assert.match((await grep(".", "--last")).stdout, /\n100:100\n… 900 more matching lines/);
  assert.equal((await grep("absent")).status, 1);
  assert.equal((await grep("(")).status, 2);
});

sandboxTest("a raw log is never reduced again", async (box) => {
  await box.cartoon(["ingest", box.write("log", pytestLog())]);
  assert.equal((await box.cartoon(["cartoon", "logs", "--last"])).stdout, pytestLog());
  assert.equal((await box.cartoon(["--compress=aggressive", "-c", "cartoon logs 1"])).stdout, pytestLog());
});
