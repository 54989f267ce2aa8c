// The installed npm package: its command with and without install scripts, and its library under Node.
import { join } from "node:path";
import { diagnostics, jsonTable, pytestRun, serviceLog } from "../sample-output.ts";
import { CARTOON, peer, printTable, Scratch } from "./support/measure.ts";
import { installPackage, timeLibrary } from "./support/npm-package.ts";

export default async function installedPackage(): Promise<void> {
  const scratch = new Scratch();
  const installed = await installPackage(scratch);

  const small = pytestRun(600, 10);
  const commands = { "true": ["true"], "50 KB pytest run": [scratch.emitter(), scratch.write("pytest.log", small)] };
  const programs = [CARTOON, installed.command, installed.commandWithoutScripts];
  printTable(
    ["ms", "the binary", "from npm", "from npm, install scripts off"],
    Object.entries(commands).map(([name, command]) => [
      name,
      ...scratch.medianMs(programs.map((program) => [program, ...command]), 40).map((ms) => ms.toFixed(1)),
    ]),
  );

  const libraries = [
    installed.library,
    join(peer("tokenjuice"), "../../node_modules/tokenjuice/dist/index.js"),
  ];
  const inputs = [
    ["one line", "true", "all is well\n"],
    ["50 KB pytest run", "pytest -v", small],
    ["500 KB pytest run", "pytest -v", pytestRun(6000, 100)],
    ["5,000 diagnostics", "tsc", diagnostics(5000)],
    ["1 MB log", "./serve", serviceLog(1_000_000)],
    ["1 MB JSON", "./export", jsonTable(10_000)],
  ];
  printTable(
    ["ms: import and first call / a later call", "cartoon", "tokenjuice"],
    inputs.map(([name, command, text]) => {
      const path = scratch.write("input.log", text);
      return [name, ...libraries.map((library) => timeLibrary(scratch, library, { path, command, exit: 1 }))];
    }),
  );
}
