/** What differs between two shells of one user, or concerns only us, and so must not start a second server. */
const INCIDENTAL = new Set([
  ...["_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "PS1", "NO_COLOR", "FORCE_COLOR", "COLORTERM", "TERM"],
  ...["GPG_TTY", "SSH_TTY", "SSH_CLIENT", "SSH_CONNECTION", "TMUX", "TMUX_PANE", "STY", "WINDOWID"],
  ...["TERM_SESSION_ID", "ITERM_SESSION_ID", "XDG_SESSION_ID", "TRACEPARENT", "TRACESTATE"],
  ...["MCPTOON_AGENT_TYPE", "MCPTOON_CALL_TIMEOUT", "CARTOON_MAX_TOKENS"],
]);

/** The caller's environment. */
export interface Environment {
  /** What a local server inherits: all but `MCPTOON_SERVERS`, which holds the credentials of the others. */
  inherited: Record<string, string>;
  /** The names of the variables that could make a server behave differently, in a fixed order. */
  telling: string[];
}

export function currentEnvironment(): Environment {
  const { MCPTOON_SERVERS: _, ...inherited } = process.env as Record<string, string>;
  return { inherited, telling: Object.keys(inherited).filter((name) => !INCIDENTAL.has(name)).sort() };
}
