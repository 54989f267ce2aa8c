import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";
import { succeed } from "./release/built.ts";

sandboxTest("the workflows pass actionlint, and install.sh shellcheck", async (box) => {
  const script = `cd ${ROOT} && actionlint .github/workflows/*.yml && shellcheck scripts/install.sh`;
  await succeed(box, script, installToolchain("actionlint").env);
});
