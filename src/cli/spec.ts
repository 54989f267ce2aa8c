/** A flag, for parsing, help and completions. */
export interface FlagSpec {
  help: string;
  /** The placeholder of its value. A flag with neither this nor `choices` takes none. */
  value?: string;
  choices?: readonly string[];
  short?: string;
  repeatable?: boolean;
}

/** A command or subcommand, for parsing, help and completions. */
export interface CommandSpec {
  /** Its words after `cartoon`: `logs grep`. */
  name: string;
  summary: string;
  /** Each way to call it, after its name. */
  usage: readonly string[];
  flags?: Readonly<Record<string, FlagSpec>>;
  subcommands?: readonly CommandSpec[];
  /** More help, after the flags. */
  notes?: string;
}

/** A command's file. */
export interface Command {
  spec: CommandSpec;
  /** Resolves to the exit status. `leading` are the flags that stood before the command's name. */
  run(args: string[], leading: string[], rootSpec: () => Promise<CommandSpec>): Promise<number>;
}

/** A command line that cannot be understood. It ends in status 2. */
export class UsageError extends Error {}

/** `--help`, which ends the command where it is met. */
export class HelpRequest extends Error {
  readonly spec: CommandSpec;

  constructor(spec: CommandSpec) {
    super("help");
    this.spec = spec;
  }
}
