import type { Settings } from "../config/settings.ts";
import type { Ending } from "../lines/types.ts";

/** What is known of the output as a whole. */
export interface Outlook {
  /** It is not known to have ended with status 0. */
  failed: boolean;
  /** More of it is to come. */
  unfinished?: boolean;
  /** It is the text of a file. */
  source?: boolean;
}

export function outlookOf({ source }: Settings, ending?: Ending): Outlook {
  return { failed: ending?.exit !== 0, unfinished: !ending, source };
}
