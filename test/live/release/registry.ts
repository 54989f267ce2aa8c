import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PLATFORMS } from "../../../npm/platforms.ts";
import manifest from "../../../package.json" with { type: "json" };
import { platformManifest } from "../../../scripts/release/npm-packages.ts";
import { serveFiles } from "../../helpers/serve-files.ts";
import { builtRelease, succeed } from "./built.ts";

const { version } = manifest;

/** Runs `npm install` against a loopback registry with the release's packages. Resolves to those it downloaded. */
export function installFromRegistry(box, flags) {
  const folder = join(builtRelease(), "npm");
  const main = execFileSync("tar", ["-xOf", join(folder, `cartoon-wrap-${version}.tgz`), "package/package.json"]);
  const packages = [JSON.parse(main.toString()), ...Object.keys(PLATFORMS).map(platformManifest)];
  let registry;
  const answer = (path) => {
    if (path.endsWith(".tgz")) return readFileSync(join(folder, path));
    const found = packages.find(({ name }) => path === `/${name}`);
    return found && JSON.stringify({
      name: found.name,
      "dist-tags": { latest: version },
      versions: { [version]: { ...found, dist: { tarball: `${registry}/${found.name}-${version}.tgz` } } },
    });
  };
  return serveFiles(answer, async (url, asked) => {
    registry = url;
    await succeed(box, `npm install --no-audit --registry ${url} ${flags} cartoon-wrap`);
    return asked.filter((path) => path.endsWith(".tgz")).map((path) => path.slice(1, -`-${version}.tgz`.length)).sort();
  });
}
