/** A place in the user's project, as the tool printed it. The renderer shortens the path. */
export interface Place {
  file?: string;
  line?: number;
  column?: number;
}

/** One entry of a stack trace. Adapters pass on library frames too: the renderer filters them. */
export interface Frame extends Place {
  file: string;
  /** The function or method. */
  name?: string;
  /** Overrides the renderer's judgement by path, for tools whose frames show no folder. */
  library?: boolean;
  /** The source of its statement, where the trace shows it. */
  statement?: string[];
}

/** An earlier error that led to a failure. */
export interface Cause {
  /** The first line of its message, with the error's type. */
  message: string;
  details?: string[];
  /** Innermost first. */
  frames?: Frame[];
}

/** A test that failed or could not run, or a fault that took a whole test file or run with it. */
export interface Failure extends Place {
  /** The test's name with its suites and parameters, without its file. Empty for a fault of a whole file or run. */
  id: string;
  /** The file that holds the test. It tells namesakes apart where the place is in other code. */
  testFile?: string;
  /** The first line of the tool's message, never reworded. */
  message: string;
  /** Where it failed, when not in the test's body: `fixture db`, `beforeEach`. */
  phase?: string;
  /** The source of the statement that failed, where the tool printed it. The renderer drops it if it adds nothing. */
  statement?: string[];
  /** The rest of the message: expected and actual, `where` lines. Verbatim, dedented. */
  details?: string[];
  /** The errors that led to this one. The root cause is the last. */
  causes?: Cause[];
  /** A diff, whole, with its `+` and `-` in the first column. The renderer keeps changed lines and their context. */
  diff?: string[];
  /** Innermost first. Without `file` on the failure, its place is the first frame of the project's own. */
  frames?: Frame[];
  /** How many frames of libraries the renderer has taken out. Adapters leave it unset. */
  libraryFrames?: number;
  /** What the test printed or logged. */
  output?: string[];
}

/** One finding of a compiler, linter or type checker, or a warning of a test runner. */
export interface Diagnostic extends Place {
  severity: "error" | "warning" | "note";
  /** The rule or error code: `TS2322`, `no-unused-vars`. */
  code?: string;
  /** One line, never reworded. */
  message: string;
  /** Follow-up lines, labels and suggested fixes, without source excerpts and carets. */
  details?: string[];
}

/** What one run of one tool said. */
export interface Report {
  /** The tool's name, as a TOON key: letters, digits and underscores. */
  tool: string;
  /**
   * The tool's own totals by its own words, worst first: `{ failed: 1, errors: 60, passed: 75 }`. Zeros are not shown.
   * Left out, diagnostics are counted by severity.
   */
  counts?: Record<string, number>;
  /** The tool's verdict, where counts do not give it: `no tests ran`, `BUILD SUCCEEDED`. */
  verdict?: string;
  /** Takes the place of the headline, where only some of the findings are shown. */
  summary?: string;
  failures?: Failure[];
  diagnostics?: Diagnostic[];
  /** The names of passing tests when a verbose run listed them. Shown only where there are few. */
  passedNames?: string[];
  /** A flag asked for those names, as `pytest -rA` does, so they are shown however many there are. */
  namesAsked?: boolean;
  /** The folder that its relative paths start from, where a task runner ran the tool elsewhere. */
  folder?: string;
  /** The package or script that a task runner ran it for. */
  task?: string;
  /** The duration that the tool stated. */
  seconds?: number;
  /** It sums parts, such as packages, and the tool has no last line. While the command runs, more may follow. */
  mayGrow?: boolean;
  /** The tool says nothing of the tests that pass, so its counts do not tell how many ran. */
  hidesPasses?: boolean;
  /** The output ended before the tool's closing summary. */
  unfinished?: boolean;
  /** It is unfinished only as far as can be seen: a filter may have removed the summary. */
  partial?: boolean;
  /** The results that an unfinished run showed, worst first. They are not totals. */
  seen?: Record<string, number>;
  /** The test or test file that an unfinished run was in. */
  running?: string;
}
