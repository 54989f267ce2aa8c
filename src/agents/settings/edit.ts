/** cartoon's part in one file, as functions of its text. A missing file's text is empty. */
export interface Edit {
  path: string;
  /** Whether another install still uses the same file, which an uninstall then leaves. */
  isShared?(): boolean;
  /** Takes a text without cartoon's part. All three throw where the text cannot be understood. */
  add(text: string): string;
  /** Gives the empty text where nothing else is left. */
  remove(text: string): string;
  /** Whether the text holds exactly what `add` would put in. */
  isCurrent(text: string): boolean;
  /** The shell lines in the text that should reach `cartoon hook`. */
  hookLines?(text: string): string[];
}

export type State = "installed" | "outdated" | "not installed";

export function stateOf(edit: Edit, text: string): State {
  return edit.remove(text) === text ? "not installed" : edit.isCurrent(text) ? "installed" : "outdated";
}

/** A file that is all cartoon's, known by its first line. */
export function ownFile(path: string, header: string, content: string): Edit {
  return {
    path,
    add(text) {
      if (text.trim() !== "") throw new Error("it is not a file that this cartoon wrote; move it away first");
      return content;
    },
    remove: (text) => text.startsWith(header) ? "" : text,
    isCurrent: (text) => text === content,
  };
}

/** The line ending that a text uses. */
export function lineEnding(text: string): string {
  return /\r(?:\n|$)/.test(text) ? "\r\n" : "\n";
}
