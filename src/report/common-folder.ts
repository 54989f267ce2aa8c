import type { Report } from "./types.ts";

/** The absolute folder that a report's absolute paths share, where saying it once is shorter. */
export function commonFolder({ failures = [], diagnostics = [] }: Report): string | undefined {
  const errors = failures.flatMap((failure) => [failure, ...failure.causes ?? []]);
  const places = [...failures, ...errors.flatMap(({ frames = [] }) => frames), ...diagnostics];
  const paths = places.flatMap(({ file }) => file ?? []);
  // Beside relative paths, nobody could tell which of them the folder is for.
  if (paths.length < 2 || !paths.every((path) => /^(?:[A-Za-z]:)?\//.test(path))) return undefined;
  let folder = paths[0].slice(0, paths[0].lastIndexOf("/") + 1);
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf("/") + 1);
  }
  // The last folder stays with the files, which then read as they do in the project.
  folder = folder.replace(/(?<=\/)(?:src|lib|tests?|Sources|Tests)\/.*/, "");
  return folder.length * (paths.length - 1) > 30 ? folder : undefined;
}
