// Builds dist/cartoon for this machine: npm run build [-- --quick]
import "./vocabulary.ts";
import { compile, ROOT } from "./compile.ts";

compile(`${ROOT}/src/main.ts`, `${ROOT}/dist/cartoon`, {
  bytecode: !process.argv.includes("--release"),
});
