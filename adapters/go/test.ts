import { appendTo } from "../../src/collections.ts";
import { sumCounts } from "../../src/report/headline.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { PackageRun } from "./package-run.ts";
import { PassingOutput } from "./prints.ts";

const PACKAGE_RESULT =
  /^(?<status>ok {2}|FAIL|\? {3})\t(?<name>\S+)(?:\t(?<time>[\d.]+s|\(cached\)))?(?:\t(?<coverage>coverage: .*?))?(?:\s(?<note>\[(?:no test|build|setup)[\w ]+\]))?$/;
const GINKGO_VERDICT = /^Test Suite (?:Passed|Failed)$/;
const PASSED_NAMES = 20;
const SOUGHT_NAMES = 5;
const FEW_FAILURES = 5;
const UNBUILT_NAMES = 5;

export function createReader(host: Host): Reader {
  return new TestReader(host);
}

/** A package, and the failures of each of its failed tests. */
interface Package {
  name: string;
  failed: Failure[][];
  /** Both its test binary and Go say so. A `TestMain` that drops the status gets an `ok` after a `FAIL`. */
  hasPassed: boolean;
}

class TestReader implements Reader {
  readonly #host: Host;
  #call: Call;
  #lastLine: Line | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#call = new Call(host);
  }

  get state(): ReaderState {
    const { run } = this.#call;
    return run.isInsideTest ? "record" : run.isUnfinished || run.specCounts ? "running" : "idle";
  }

  read(line: Line): boolean {
    // A result that ends a package and stays unclaimed is offered again, and must not count twice.
    if (line === this.#lastLine) return false;
    this.#lastLine = line;
    const call = this.#call;
    if (call.run.readQuickly(line.text)) return true;
    const result = PACKAGE_RESULT.exec(line.text)?.groups;
    if (result && (result.time || result.note) && call.run.canEnd(result.status === "FAIL")) {
      return call.readPackageResult(result);
    }
    if (call.run.read(line)) return true;
    if (call.run.specCounts && GINKGO_VERDICT.test(line.text)) this.finish();
    if (line.text !== "FAIL" || !call.hasFailed || call.run.isInsideTest) return false;
    // This is the last line of a call, unless a filter has taken a package's other lines.
    this.#host.claim(line);
    if (!this.#host.partial) this.finish();
    return true;
  }

  finish(): void {
    const report = this.#call.toReport();
    if (report) this.#host.report(report);
    this.#call = new Call(this.#host);
  }
}

/** One call of `go test`, which adds up its packages. */
class Call {
  run: PackageRun;
  hasFailed = false;
  readonly #host: Host;
  readonly #passingOutput: PassingOutput;
  readonly #packages: Package[] = [];
  readonly #passedNames: string[] = [];
  readonly #tally = { passed: 0, skipped: 0, ok: 0, cached: 0, omitted: 0 };
  /** Packages by notes such as `[build failed]`. They ran no test, and the compiler has said why. */
  readonly #unbuilt = new Map<string, string[]>();
  /** A test binary died, so that the rest of its tests never ran. */
  #wasCutShort = false;
  /** Why a package ran nothing. */
  #note: string | undefined;
  /** The Ginkgo specs that did not fail, in the packages that have ended. */
  #specCounts: Record<string, number> | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#passingOutput = new PassingOutput(host);
    this.run = this.#startRun();
  }

  toReport(): Report | undefined {
    const { passed, skipped, ok, cached, omitted } = this.#tally;
    const { partial, args } = this.#host;
    const unfinished = this.run.isUnfinished || this.#wasCutShort;
    const pending = this.run.flush();
    const read = [...withPackages(this.#packages, testsOnePackage(args)), ...pending];
    // Where Go says that every package passed, a line that reads like a failure was a test's print.
    const isGreen = !this.hasFailed && !partial && !unfinished && pending.length === 0 &&
      this.#packages.every(({ failed, hasPassed }) => hasPassed || failed.length === 0);
    const failed = isGreen ? [] : read;
    const verdict = [...this.#unbuilt]
      .map(([note, names]) => `${names.length > UNBUILT_NAMES ? `${names.length} packages` : names.join(" ")} ${note}`)
      .join(", ") || undefined;
    const specs = sumCounts(this.#specCounts, this.run.specCounts);
    const tool = this.#host.mentions(/(?:^|\/)ginkgo$/) && !args ? "ginkgo" : "go_test";
    if (failed.length + passed + skipped + ok === 0 && !unfinished && !specs) {
      return verdict ?? this.#note ? { tool, verdict: verdict ?? this.#note } : undefined;
    }
    // Without `-v`, Go says nothing of the tests that pass. Behind a filter, only its packages have a sure result.
    const countsPackages = passed === 0 || partial;
    const counts = {
      failed: failed.length,
      ...sumCounts({ passed, skipped }, specs),
      [ok === 1 ? "package ok" : "packages ok"]: countsPackages ? ok : 0,
      cached: countsPackages && !this.hasFailed ? cached : 0,
      "printed failures omitted": read.length - failed.length,
      "printed lines omitted": omitted + this.#passingOutput.omitted + this.run.omitted,
    };
    const passedNames = passed <= PASSED_NAMES && !unfinished && !specs ? [...new Set(this.#passedNames)] : undefined;
    const report = { tool, verdict, failures: failed.flat(), mayGrow: true, hidesPasses: passed === 0 };
    if (!partial) return { ...report, counts, passedNames, unfinished, running: this.run.runningTest };
    // A filter that leaves only a few tests may have been looking for them.
    const names = passed <= SOUGHT_NAMES ? this.#passedNames : undefined;
    return { ...report, seen: counts, passedNames: names, unfinished: true, partial: !this.#wasCutShort };
  }

  /** Returns whether the line is claimed. */
  readPackageResult({ status, name, time, coverage, note }: Record<string, string>): boolean {
    const hasFailed = status === "FAIL";
    const failed = hasFailed && !note ? this.run.fail(name) : this.run.flush();
    this.#packages.push({ name, failed, hasPassed: !hasFailed && this.run.hasPassed });
    if (hasFailed && note) appendTo(this.#unbuilt, note, name);
    const hasDied = hasFailed && this.run.isUnfinished;
    this.#wasCutShort ||= hasDied;
    // What killed the binary comes last, where a cut would hide it.
    if (hasDied && failed.length > FEW_FAILURES) failed.unshift(failed.pop()!);
    this.#tally.omitted += this.run.omitted;
    this.#specCounts = sumCounts(this.#specCounts, this.run.specCounts);
    this.run = this.#startRun();
    if (hasFailed) {
      // Where there is only this package, any other that passed was a test's print.
      if (testsOnePackage(this.#host.args)) this.#tally.ok = 0;
      this.hasFailed = true;
      // Behind a filter, this line may be all that shows a failure, or which package it is in.
      return !this.#host.partial || Boolean(note) || (failed.length > 0 && testsOnePackage(this.#host.args));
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
    // A test with subtests is not counted beside them. Its result stands above theirs, or in text made from JSON, below.
    let latest: { name: string; indent: number } | undefined;
    const parents = new Set<string>();
    return new PackageRun(this.#host, (name, status, lines, indent, ranSuite) => {
      this.#passingOutput.add(name, lines);
      if (ranSuite) return;
      if (latest && indent > latest.indent && name.startsWith(`${latest.name}/`)) {
        this.#tally.passed--;
        if (this.#passedNames.at(-1) === latest.name) this.#passedNames.pop();
      }
      latest = undefined;
      if (indent === 0 && name.includes("/")) {
        parents.add(name.slice(0, name.indexOf("/"))).add(name.slice(0, name.lastIndexOf("/")));
      }
      if (parents.delete(name)) return;
      this.#tally[status === "SKIP" ? "skipped" : "passed"]++;
      if (status === "SKIP") return;
      if (this.#tally.passed <= PASSED_NAMES) this.#passedNames.push(name);
      latest = { name, indent };
    });
  }
}

function testsOnePackage(args: readonly string[] | undefined): boolean {
  const packages = args?.filter((arg) => /^(?!-).*[./]|^(?:all|std|work)$/.test(arg));
  return packages !== undefined && packages.length <= 1 && packages.every((name) => /^\.(?!.*\.{3})/.test(name));
}

/**
 * Go names a test file without its folder. What sets its package apart from the others of the run is that folder. Where
 * no folder is known, the failure names its package.
 */
function withPackages(packages: readonly Package[], isOnlyPackage: boolean): Failure[][] {
  const paths = packages.map(({ name }) => name.split("/"));
  const differsAt = paths[0]?.findIndex((segment, index) => paths.some((path) => path[index] !== segment));
  const shared = differsAt < 0 ? paths[0].length : differsAt;
  return packages.flatMap(({ name, failed }, index) => {
    const folder = paths[index].slice(shared);
    function place(failure: Failure): Failure {
      const { id, file, frames = [] } = failure;
      const isBare = file?.endsWith("_test.go") && !/[\\/]/.test(file);
      if (isBare && folder.length > 0) return { ...failure, file: [...folder, file].join("/") };
      const isLost = !file && id !== name && frames.every(({ library }) => library);
      return isLost && !isOnlyPackage ? { ...failure, testFile: folder.join("/") || name } : failure;
    }
    return failed.map((failures) => failures.map(place));
  });
}
