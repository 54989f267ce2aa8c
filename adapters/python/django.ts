import type { Host } from "../types.ts";

/** Lines that only Django's test runner prints. */
const RUNNER =
  /^(?:Found \d+ test\(s\)\.|(?:Creating|Cloning|Destroying(?: old)?|Using existing|Preserving) (?:test database|clone) for alias .*\.\.\.|Skipping setup of unused database\(s\): .*|Importing application \w+)$/;
const INSTALLATION = /^Testing against Django installed in '(.+)'(?: with up to \d+ processes)?$/;
/** Lines that `migrate` and `check` print too, where they are the result. */
const SET_UP =
  /^(?:Operations to perform:| {2}(?:Synchronize unmigrated apps|Apply all migrations): .*|Synchronizing apps without migrations:| {2}Creating tables\.\.\.| {4}Creating table \S+| {4}Running deferred SQL\.\.\.|Running migrations:| {2}Applying \w+\.\w+\.\.\. OK(?: \([\d.]+s\))?| OK(?: \([\d.]+s\))?| {2}No migrations to apply\.|Running (?:pre|post)-migrate handlers for application \w+|Adding (?:content type|permission) '.*'|Cache table '\w+' (?:created|already exists)\.|System check identified no issues \(\d+ silenced\)\.)$/;

/** The last migration's ` OK` waits in a buffer until the end, so the first test's name follows on its line. */
export const OPEN_MIGRATION = /^ {2}Applying \w+\.\w+\.\.\./;

/** Recognises what Django prints while it makes and removes its test databases. */
export class DjangoSetUp {
  readonly #root: string | undefined;
  #isTesting: boolean;

  constructor(host: Host) {
    this.#root = host.root;
    // Behind `tail`, only the command shows that the set-up is a test run's.
    this.#isTesting = host.mentions(/^test$|(?:^|\/)runtests\.py$/) && !host.mentions(/^(?:migrate|check)$/);
  }

  holds(text: string): boolean {
    const installation = INSTALLATION.exec(text)?.[1];
    const isRunner = RUNNER.test(text);
    this.#isTesting ||= isRunner || installation !== undefined;
    // A Django from outside the project may be the wrong one, so that line stays.
    return isRunner || installation?.startsWith(`${this.#root}/`) || (this.#isTesting && SET_UP.test(text));
  }
}
