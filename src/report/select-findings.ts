import type { Diagnostic, Failure, Report } from "./types.ts";

/** The reports with only the failure of this name, or else with the findings whose name, file or code holds it. */
export function selectFindings(reports: readonly Report[], name: string): Report[] {
  const spellings = ({ id, testFile = "" }: Failure) => [id, `${testFile}::${id}`, `${testFile} ${id}`];
  const lastPart = ({ id }: Failure) => id.split(/::| [>›] /).at(-1);
  const tests: [(failure: Failure) => boolean, (diagnostic: Diagnostic) => boolean][] = [
    [(failure) => spellings(failure).includes(name), () => false],
    [(failure) => lastPart(failure) === name, () => false],
    [
      (failure) => spellings(failure).some((text) => text.includes(name)),
      ({ file, code }) => `${file} ${code}`.includes(name),
    ],
  ];
  for (const [isFailure, isDiagnostic] of tests) {
    const selected = reports
      .map((report) => ({
        ...report,
        failures: report.failures!.filter(isFailure),
        diagnostics: report.diagnostics!.filter(isDiagnostic),
      }))
      .filter(({ failures, diagnostics }) => failures.length + diagnostics.length > 0);
    if (selected.length > 0) return selected;
  }
  return [];
}
