// Builds dist/cartoon for this machine.
import "./vocabulary.ts";
import { compile, ROOT } from "./compile.ts";

compile(`${ROOT}/src/main.ts`, `${ROOT}/dist/cartoon`);
