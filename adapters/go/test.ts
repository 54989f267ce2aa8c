import { appendTo } from "../../src/text/append-to.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { PackageRun } from "./package-run.ts";
import { PassingOutput } from "./prints.ts";

const PACKAGE_RESULT =
  /^(?<status>ok {2}|FAIL|\? {3})\t(?<name>\S+)(?:\t(?<time>[\d.]+s|\(cached\)))?(?:\t(?<coverage>coverage: .*?))?(?:\s(?<note>\[(?:no test|build|setup)[\w ]+\]))?$/;
const PASSED_NAMES = 20;
const UNBUILT_NAMES = 5;

export function createReader(host: Host): Reader {
  return new TestReader(host);
}

class TestReader implements Reader {
  readonly #host: Host;
  readonly #passingOutput: PassingOutput;
  readonly #packages: { name: string; failures: Failure[] }[] = [];
  readonly #passedNames: string[] = [];
  readonly #tally = { passed: 0, skipped: 0, ok: 0, cached: 0 };
  /** Packages by notes such as `[build failed]`. They ran no test, and the compiler has said why. */
  readonly #unbuilt = new Map<string, string[]>();
  #run: PackageRun;
  #hasFailed = false;
  #omitted = 0;
  /** A test binary died, so that the rest of its tests never ran. */
  #wasCutShort = false;
  /** Why a package ran nothing. */
  #note: string | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#passingOutput = new PassingOutput(host);
    this.#run = this.#startRun();
  }

  get state(): ReaderState {
    return this.#run.isInsideTest ? "record" : this.#run.isUnfinished ? "running" : "idle";
  }

  read(line: Line): boolean {
    const result = PACKAGE_RESULT.exec(line.text)?.groups;
    if (result && (result.time || result.note) && this.#run.canEnd(result.status === "FAIL")) {
      return this.#readPackageResult(result);
    }
    return this.#run.read(line) || (line.text === "FAIL" && this.#hasFailed && !this.#run.isInsideTest);
  }

  finish(): Report[] {
    const { passed, skipped, ok, cached } = this.#tally;
    const unclosed = this.#run.flush();
    const failures = [...withFolders(this.#packages), ...unclosed];
    const unfinished = this.#run.isUnfinished || this.#wasCutShort;
    const verdict = [...this.#unbuilt]
      .map(([note, names]) => `${names.length > UNBUILT_NAMES ? `${names.length} packages` : names.join(" ")} ${note}`)
      .join(", ") || undefined;
    if (failures.length + passed + skipped + ok === 0 && !unfinished) {
      return verdict ?? this.#note ? [{ tool: "go_test", verdict: verdict ?? this.#note }] : [];
    }
    const counts = {
      failed: [...this.#packages.map(({ failures }) => failures), unclosed].reduce(
        (sum, each) => sum + countTests(each),
        0,
      ),
      passed,
      skipped,
      // Without `-v`, Go says nothing of the tests that pass.
      [ok === 1 ? "package ok" : "packages ok"]: passed > 0 ? 0 : ok,
      cached: passed > 0 || this.#hasFailed ? 0 : cached,
      "printed lines omitted": this.#omitted + this.#passingOutput.omitted + this.#run.omitted,
    };
    const passedNames = passed <= PASSED_NAMES && !unfinished ? this.#passedNames : undefined;
    return [{ tool: "go_test", verdict, counts, failures, passedNames, unfinished, running: this.#run.runningTest }];
  }

  #readPackageResult({ status, name, time, coverage, note }: Record<string, string>): boolean {
    const hasFailed = status === "FAIL";
    this.#packages.push({ name, failures: hasFailed && !note ? this.#run.fail(name) : this.#run.flush() });
    if (hasFailed && note) appendTo(this.#unbuilt, note, name);
    this.#wasCutShort ||= hasFailed && this.#run.isUnfinished;
    this.#omitted += this.#run.printedByOthers;
    this.#run = this.#startRun();
    if (hasFailed) {
      // Where there is only this package, any other that passed was a test's print.
      if (testsOnePackage(this.#host.args)) this.#tally.ok = 0;
      this.#passingOutput.noteFailure();
      return this.#hasFailed = true;
    }

    if (!note) this.#tally.ok++;
    else if (this.#note !== "no tests to run") this.#note = note.slice(1, -1);
    if (!note && time === "(cached)") this.#tally.cached++;
    const [first, second, third] = this.#host.before();
    for (const line of [first, second, third]) {
      if (!line || ![coverage, "PASS", "testing: warning: no tests to run"].includes(line.text)) break;
      this.#host.claim(line);
    }
    // The user asked for coverage, so that line stays.
    return !coverage;
  }

  #startRun(): PackageRun {
    return new PackageRun(this.#host, (name, status, lines) => {
      this.#passingOutput.add(name, lines);
      if (status === "SKIP") this.#tally.skipped++;
      else if (this.#tally.passed++ < PASSED_NAMES) this.#passedNames.push(name);
    });
  }
}

function testsOnePackage(args: readonly string[] | undefined): boolean {
  const packages = args?.filter((arg) => /^(?!-).*[./]|^(?:all|std|work)$/.test(arg));
  return packages !== undefined && packages.length <= 1 && packages.every((name) => /^\.(?!.*\.{3})/.test(name));
}

function countTests(failures: readonly Failure[]): number {
  return new Set(failures.map(({ id }) => id)).size;
}

/** Go names a test file without its folder. What sets its package apart from the others of the run is that folder. */
function withFolders(packages: readonly { name: string; failures: Failure[] }[]): Failure[] {
  const paths = packages.map(({ name }) => name.split("/"));
  const differsAt = paths[0]?.findIndex((segment, index) => paths.some((path) => path[index] !== segment));
  const shared = differsAt < 0 ? paths[0].length : differsAt;
  return packages.flatMap(({ failures }, index) =>
    failures.map((failure) => {
      const { file } = failure;
      const isBare = file?.endsWith("_test.go") && !/[\\/]/.test(file);
      return isBare ? { ...failure, file: [...paths[index].slice(shared), file].join("/") } : failure;
    })
  );
}
