// install.sh against archives of a stand-in. test/live/release.test.ts installs the real ones.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { PLATFORMS } from "../../npm/platforms.ts";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";
import { serveFiles } from "../helpers/serve-files.ts";

const SCRIPT = join(ROOT, "scripts/install.sh");
const UNIX = Object.keys(PLATFORMS).filter((name) => PLATFORMS[name].os !== "win32");

/** Makes a release whose programs print where they came from, and resolves to a reader of its files. */
async function publish(box, platforms = ["linux-x64"], ending = "") {
  const { status } = await box.sh(`set -e; mkdir -p release; cd release
    for platform in ${platforms.join(" ")}; do for format in xz gz; do
      printf '#!/bin/sh\\necho %s\\n%s' "cartoon 1.2.3 $platform $format" '${ending}' >cartoon
      tar -caf cartoon-1.2.3-$platform.tar.$format cartoon
    done; done
    sha256sum *.tar.* >SHA256SUMS`);
  assert.equal(status, 0);
  pretend(box, "Linux", "x86_64");
  return (path) => {
    const file = join(box.project, "release", basename(path));
    return existsSync(file) ? readFileSync(file) : undefined;
  };
}

function pretend(box, system, processor, ldd = "echo GNU libc") {
  box.tool("uname", `[ "$1" = -s ] && echo ${system} || echo ${processor}`);
  box.tool("ldd", ldd);
}

/** As `curl … | sh` runs it. */
const install = (box, args, env) =>
  box.start(["/bin/sh", "-s", "--", ...args], { input: readFileSync(SCRIPT), env }).done;

sandboxTest("install.sh picks the archive for the system, the processor and the libc", async (box) => {
  const musl = "echo musl libc >&2; exit 1";
  await serveFiles(await publish(box, UNIX), async (url) => {
    for (
      const [platform, ...machine] of [
        ["linux-x64", "Linux", "x86_64"],
        ["linux-x64-musl", "Linux", "x86_64", musl],
        ["linux-arm64", "Linux", "aarch64"],
        ["linux-arm64-musl", "Linux", "aarch64", musl],
        ["darwin-x64", "Darwin", "x86_64"],
        ["darwin-arm64", "Darwin", "arm64"],
      ]
    ) {
      pretend(box, ...machine);
      const { stdout } = await install(box, ["--base-url", url]);
      const folder = `${box.home}/.local/bin`;
      assert.equal(
        stdout,
        `Installed cartoon 1.2.3 ${platform} xz as ${folder}/cartoon\nAdd ${folder} to your PATH.\n`,
      );
      assert.deepEqual(readdirSync(folder), ["cartoon"]);
    }
    pretend(box, "Linux", "riscv64");
    assert.match((await install(box, ["--base-url", url])).stderr, /no binary for the processor riscv64/);
  });
});

sandboxTest("version, folder and address come from flags or variables, and gzip does without xz", async (box) => {
  await serveFiles(await publish(box), async (url, asked) => {
    const flags = ["--version=v1.2.3", "--dir", "my tools", `--base-url=${url}/v{version}/`];
    assert.equal((await install(box, flags)).status, 0);
    assert.deepEqual(asked, ["/v1.2.3/SHA256SUMS", "/v1.2.3/cartoon-1.2.3-linux-x64.tar.xz"]);
    assert.equal((await box.sh("'my tools/cartoon'")).stdout, "cartoon 1.2.3 linux-x64 xz\n");

    await box.sh(`ln -s $(type -P curl tar gzip sha256sum grep mkdir mktemp chmod mv rm) ${box.bin}`);
    const env = { PATH: box.bin, CARTOON_VERSION: "1.2.3", CARTOON_INSTALL_DIR: box.bin, CARTOON_BASE_URL: url };
    assert.equal((await install(box, [], env)).stdout, `Installed cartoon 1.2.3 linux-x64 gz as ${box.bin}/cartoon\n`);
    assert.match((await install(box, ["--version", "9.9.9"], env)).stderr, /lists no cartoon 9\.9\.9 for linux-x64/);
  });
});

sandboxTest("a download that is corrupt, cut short, missing or does not start leaves the old binary", async (box) => {
  const read = await publish(box, ["linux-x64"], "exit 1");
  box.write("bin/cartoon", "old");
  const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
  const dropped = (bytes) => (response) => {
    response.writeHead(200, { "content-length": bytes.length }).write(half(bytes), () => response.destroy());
  };
  for (
    const [damage, message] of [
      [(bytes) => bytes.map((byte, at) => at === 100 ? ~byte : byte), /does not match its checksum/],
      [half, /does not match its checksum/],
      [dropped, /could not download/],
      [() => undefined, /could not download/],
      [(bytes) => bytes, /does not start here/],
    ]
  ) {
    const { status, stderr } = await serveFiles(
      (path) => path.endsWith("SHA256SUMS") ? read(path) : damage(read(path)),
      (url) => install(box, ["--base-url", url, "--dir", "bin"]),
    );
    assert.match(stderr, message);
    assert.deepEqual([status, readdirSync(`${box.project}/bin`), box.read("bin/cartoon")], [1, ["cartoon"], "old"]);
  }
});

sandboxTest("install.sh says what it lacks, and does nothing when it is itself cut short", async (box) => {
  for (
    const [args, message] of [
      [[], /knows no release address: pass --base-url/],
      [["--dir"], /--dir needs a value/],
      [["--prefix=/opt"], /unknown option --prefix/],
      [["--base-url", "http://127.0.0.1/{version}"], /needs a version/],
    ]
  ) {
    const { status, stderr } = await install(box, args);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  await serveFiles(await publish(box), async (url, asked) => {
    for (const lost of [2, 8, 200]) {
      await box.start(["/bin/sh"], { input: readFileSync(SCRIPT).subarray(0, -lost), env: { CARTOON_BASE_URL: url } })
        .done;
    }
    assert.deepEqual(asked, []);
  });
});
