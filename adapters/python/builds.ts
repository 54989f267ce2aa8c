// The progress of the tools that make Python's environments, packages and documentation. Their results stay.
import { anyOf } from "../../src/text/any-of.ts";
import { plural } from "../../src/text/plural.ts";
import { diagnostics, noise, StatusLine } from "../kit/mod.ts";
import type { Adapter } from "../types.ts";

/** The commands that tox and nox run, and their verdicts, stay. */
export const tox = noise(
  /^(?:\.pkg[\w.-]*: \w+> |[\w.-]+: install_\w+> |[\w.-]+: OK ✔ in |[\w.-]+: exit -?\d+ \([\d.]+ seconds\) .* pid=\d+$)/,
  /^nox > (?:Creating virtual environment |Re-?using existing virtual environment )/,
);

export const uv = noise(
  /^(?:(?:Resolved|Prepared) \d+ packages? in [\dms. ]+|Downloading [\w.-]+ \([\d.]+[KMG]iB\))$/,
  /^(?: +(?:Building|Built) [\w.-]+ @ file:\S+|Creating virtual environment at: \S+)$/,
);

const SETUPTOOLS_STEPS = [
  /^ *running (?:(?:build|install|bdist)(?:_\w+)?|egg_info|dist_info|editable_wheel|develop|sdist|check|config_[cf]c)$/,
  /^ *(?:copying \S+ -> \S+|(?:creating|removing|installing to|byte-compiling) '?(?:\S*\/)?(?:build\/|\S+\.(?:egg|dist)-info).*)$/,
  /^ *(?:writing (?:.* )?'?\S+\.egg-info\/\S+|reading manifest (?:file|template) '\S+'|adding (?:license file )?'\S+')$/,
  /^ *(?:creating build|building '\S+' (?:extension|library)|Copying \S+\.egg-info to \S+)$/,
  /^ *warning: \w+: byte-compiling is disabled, skipping\.$/,
  /^ *(?:warning: no (?:previously-included )?(?:files|directories) (?:found )?matching|no previously-included directories) /,
  /^ *(?:Compiling \S+\.pyx? because it (?:changed|depends on \S+)\.|\[ *\d+\/\d+\] Cythonizing \S+)$/,
  /^ *(?:\S+[-/])?(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?) -.* -o (?:\S*\/)?build\/(?:temp|lib)\./,
];

/** The latest step of a build stays, with the number of those before it. */
export const setuptools: Adapter = {
  createReader(host) {
    const latest = new StatusLine(host);
    let count = 0;
    return {
      state: "idle",
      read(line) {
        if (!SETUPTOOLS_STEPS.some((step) => step.test(line.text))) return false;
        const withoutFlags = line.text.trim().replace(/^(\S+) -.* (-o \S+).*/, "$1 … $2");
        latest.show(line, count > 0 ? `… ${plural(count, "step")}, then: ${withoutFlags}` : line.text);
        count++;
        return false;
      },
      finish() {},
    };
  },
};

/** A row in conda's two tables of packages, or in mamba's. */
const CONDA_PACKAGE =
  /^(?: {4}(\S+)-\d\S* *\| *\S+ +[\d.]+ [KMG]?B(?: {2}\S+)?| {2}(\S+) +[\w./-]+\/(?:noarch|(?:linux|osx|win)-\w+)::\S+ ?| {2}\+ (\S+) +\d\S* +\S+ +\S+ +(?:Cached|[\d.]+ ?[kMG]?B))$/;
/** conda's plan has ended after so many lines that name no package. */
const MAX_PLAN_GAP = 25;
const CONDA_SPEC = /^ {3,4}- ([\w.-]+)\S*$/;
const CONDA_STEP =
  /^(?:(?:Collecting package metadata \(\S+\)|Solving environment|(?:Preparing|Verifying|Executing) transaction): .*done|Downloading and Extracting Packages.*|(?:Linking|Unlinking) \S+-\d\S*-\S+|Transaction (?:starting|finished)|\S.* {2}(?:[✔⧖] Starting|✔ Done \([\d.]+ sec\)))$/;

const CONDA_FRAME =
  /^(?:The following packages will be downloaded:| {4}package +\| +build| {4}-{20,}(?:\|-+)?|─{40,}| {2}Package +Version +Build +Channel +Size|#|# To deactivate an active environment, use|# +\$ conda deactivate)$/;

/** Of the packages that conda and mamba install, those that were asked for stay, and the others are counted. */
export const conda: Adapter = {
  createReader(host) {
    const others = new StatusLine(host);
    const requested = new Set<string>();
    let unknownLines = Infinity;
    let count = 0;
    return {
      get state() {
        return unknownLines < MAX_PLAN_GAP ? "running" : "idle";
      },
      read(line) {
        const spec = CONDA_SPEC.exec(line.text)?.[1];
        if (spec) requested.add(spec);
        unknownLines = line.text.endsWith(" specs:") ? 0 : unknownLines + 1;
        const inPlan = unknownLines < MAX_PLAN_GAP;
        const [, downloaded, ...installed] = CONDA_PACKAGE.exec(line.text) ?? [];
        const name = installed.find(Boolean);
        if (downloaded) unknownLines = 0;
        if (!name) {
          return downloaded !== undefined || CONDA_STEP.test(line.text) || (inPlan && CONDA_FRAME.test(line.text));
        }
        unknownLines = 0;
        if (requested.has(name)) return false;
        count++;
        others.show(line, count > 1 ? `  … ${count} other packages` : line.text);
        return false;
      },
      finish() {},
    };
  },
};

const sphinxMessages = diagnostics({
  tool: "sphinx",
  patterns: [
    /^(?<file>\S+\.(?:rst|md|txt|ipynb|py:docstring of \S+?)):(?:(?<line>\d+):|:)? (?<severity>WARNING|ERROR): (?<message>.+?)(?: \[(?<code>[\w.]+)\])?$/,
  ],
  noise: anyOf(
    /^Running Sphinx v\d|^building \[\w+\]: (?:targets for|all) |^updating environment: /,
    /^(?:reading sources|writing output|highlighting module code|copying (?:images|downloadable files))\.\.\. (?:\[ *\d+%\] \S* *)?$/,
    /^(?:loading (?:translations \[\w+\]|pickled environment)|making output directory|pickling environment|checking consistency|preparing documents|copying (?:assets|static files|extra files)|generating indices|writing additional pages|dumping (?:search index in .*|object inventory))(?:\.\.\.|:) ?(?:[\w -]*done)?$/,
    /^looking for now-outdated files\.\.\. |^Writing evaluated template result to /,
    /^(?:loading translations \S+ )?locale_dir \S+ does not exist$/,
  ),
});

const QUOTED_DIRECTIVE = /^\.\. [\w:-]+::/;
const QUOTED_UNDERLINE = /^([=~^"#*+'-])\1{1,200}(?: \[docutils\])?$/;

/** docutils quotes the directive or the title that it complains of, below a blank line. */
export const sphinx: Adapter = {
  createReader(host) {
    const messages = sphinxMessages.createReader(host);
    let stage: "message" | "gap" | "title" | "directive" | undefined;
    return {
      get state() {
        return stage ? "running" : messages.state;
      },
      read(line) {
        const { text } = line;
        const before = stage;
        stage = undefined;
        if (before === "title" && QUOTED_UNDERLINE.test(text)) {
          const [title] = host.before();
          if (title) host.claim(title);
          return true;
        }
        if ((before === "gap" && QUOTED_DIRECTIVE.test(text)) || (before === "directive" && /^(?: {3}|$)/.test(text))) {
          if (!text.endsWith(" [docutils]")) stage = "directive";
          return true;
        }
        const isRead = messages.read(line);
        if (isRead && /: (?:WARNING|ERROR): /.test(text)) stage = "message";
        else if (before === "message" && text === "") stage = "gap";
        else if (before === "gap" && !isRead) stage = "title";
        return isRead;
      },
      finish: () => messages.finish(),
    };
  },
};

const COVERAGE_HEADING = /^Name +Stmts +Miss /;
const COVERED = /^(?!TOTAL)\S+(?: +\d+){2,4} +100(?:\.0+)?% *$/;
/** The table has ended after so many lines that are no row. */
const MAX_STRAY_LINES = 5;

/** The files that coverage.py found fully covered are counted. */
export const coverage: Adapter = {
  createReader(host) {
    const summary = new StatusLine(host);
    let covered = 0;
    let strays = Infinity;
    return {
      get state() {
        return strays < MAX_STRAY_LINES ? "running" : "idle";
      },
      read(line) {
        const { text } = line;
        if (COVERAGE_HEADING.test(text)) {
          summary.keep();
          covered = strays = 0;
        } else if (strays >= MAX_STRAY_LINES) return false;
        else if (/^-+$/.test(text)) return true;
        else if (COVERED.test(text)) {
          covered++;
          summary.show(line, covered > 1 ? `… ${plural(covered, "file")} at 100%` : text);
        } else if (text.startsWith("TOTAL ")) strays = Infinity;
        else if (!/\d%/.test(text)) strays++;
        return false;
      },
      finish() {},
    };
  },
};
