import { hasBudget, hidesLines } from "../config/default-settings.ts";
import type { ProjectRules, Settings } from "../config/settings.ts";
import type { Ending, Row } from "../lines/types.ts";
import { isErrorLine } from "./drop-rules.ts";
import type { LineReducer } from "./types.ts";

/**
 * The reducer for a run under a project's rules. Those come with a cloned repository, so they take lines only out of a
 * run that passed, and never an error line. Any line of a failed run could be its reason.
 */
export async function withProjectRules(
  settings: Settings,
  project: ProjectRules,
  create: (settings: Settings) => Promise<LineReducer>,
): Promise<LineReducer> {
  // Under a budget, the lines that a project keeps would push the errors out.
  const keep = hasBudget(settings) ? settings.keep : [...settings.keep, ...project.keep];
  const users = await create({ ...settings, keep });
  if (!hidesLines(project)) return users;
  const projects = await create({
    ...settings,
    level: project.level ?? settings.level,
    drop: [...settings.drop, ...project.drop],
    keep: [...settings.keep, ...project.keep, { test: isErrorLine }],
  });

  let chosen = users;
  return {
    readsClaimed: users.readsClaimed || projects.readsClaimed,
    add(rows: readonly Row[]) {
      // A reducer may mark its rows, so each gets its own.
      for (const reducer of [users, projects]) {
        reducer.add(rows.filter((row) => reducer.readsClaimed || !row.claimed).map((row) => ({ ...row })));
      }
    },
    take(ending?: Ending) {
      chosen = ending?.exit === 0 ? projects : users;
      return chosen.take(ending);
    },
    get heldChars() {
      return users.heldChars + projects.heldChars;
    },
    get declined() {
      return chosen.declined;
    },
    get dropped() {
      return chosen.dropped;
    },
  };
}
