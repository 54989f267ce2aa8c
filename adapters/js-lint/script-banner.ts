import type { Host, Line, Reader, ReaderState } from "../types.ts";

const TITLE = /^> (?:(?<name>(?:@[\w.-]+\/)?[\w.-]*)@[\w.+-]* )?[\w:./-]+(?: (?:\/|[A-Z]:\\).*)?$/;
const WORKSPACE_FLAG = /^(?:-ws?|--workspaces?)(?:=|$)/;

/** Claims the two lines, set off by blank ones, that npm and pnpm print before a script: its name and its command. */
export function scriptBanner(host: Host): Reader {
  const spansWorkspaces = host.args?.some((arg) => WORKSPACE_FLAG.test(arg));
  let title: { line: Line; name?: string } | undefined;
  let lastPackage: string | undefined;
  let expectsBlank = false;

  function readTitle(line: Line): typeof title {
    const groups = TITLE.exec(line.text)?.groups;
    if (!groups) return;
    const [previous] = host.before();
    // Without a package's name this could be any quotation, so the command has to vouch for it.
    if (previous?.text || (groups.name === undefined && !(host.args && previous))) return;
    return { line, name: groups.name };
  }

  function claimBanner({ line, name }: NonNullable<typeof title>): void {
    const [, blank] = host.before();
    if (blank?.text === "") host.claim(blank);
    // Among several packages, the title says whose output follows.
    const namesAnother = lastPackage === undefined ? spansWorkspaces : name !== lastPackage;
    if (!namesAnother) host.claim(line);
    lastPackage = name;
  }

  return {
    get state(): ReaderState {
      return title || expectsBlank ? "running" : "idle";
    },
    read(line) {
      if (title && title.line.stream !== line.stream) return false;
      const endsBanner = expectsBlank && line.text === "";
      const [previous] = title ? host.before() : [];
      expectsBlank = title !== undefined && previous === title.line && line.text.startsWith("> ");
      if (expectsBlank) claimBanner(title!);
      title = expectsBlank ? undefined : readTitle(line);
      return expectsBlank || endsBanner;
    },
    finish: () => [],
  };
}
