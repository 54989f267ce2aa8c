// npm runs this after every install in a checkout, but only an install of the repository itself needs a build.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const npm = (args) =>
  execSync(`npm ${args} --global=false --location=project`, {
    stdio: "inherit",
  });

if (env._PACOTE_NO_PREPARE_) {
  // npm is installing in its temporary clone of a git address. Under --global that leaves a link to the clone where the
  // package belongs, and npm would unpack the package through it and then delete the clone.
  const target = join(
    env.npm_config_global_prefix,
    "lib/node_modules",
    env.npm_package_name,
  );
  if (
    env.npm_config_global === "true" &&
    lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()
  ) {
    unlinkSync(target);
    mkdirSync(target);
  }
} else if (env.npm_package_resolved) {
  // npm suggests --allow-scripts for a global install, and refuses it in a project.
  delete env.npm_config_allow_scripts;
  // The same --global has kept it from installing the tools.
  if (!existsSync("node_modules/bun")) {
    npm("ci --include=dev --include=optional --ignore-scripts");
  }
  npm("run build");
}
