import { type Command, parse, type Redirection } from "unbash";

/** One pipeline of a shell string. */
export interface ParsedPipeline {
  /** The words of each stage. A group or a loop after the first stage has none. */
  stages: string[][];
  /** Its last stage's stdout goes to a file. */
  redirected: boolean;
  /** If its first stage fails, so does the whole string. */
  decisive: boolean;
  /** Where its first command starts in the string. */
  position?: number;
}

interface Node {
  type?: string;
  pos?: number;
  commands?: readonly Node[];
  command?: Node;
  body?: Node | string;
  operators?: readonly string[];
  prefixes?: readonly Node[];
  background?: boolean;
  redirects?: readonly Redirection[];
}

/** These end with the status of the one command, or the last command, inside them. */
const WRAPPERS = new Set(["Script", "CompoundList", "Statement", "Subshell", "BraceGroup", "Redirected"]);

/**
 * The pipelines of a shell string, in order. The commands of a group that starts a pipeline each get its later stages.
 * Substitutions print nothing, so they are left out.
 */
export function parsePipelines(script: string): ParsedPipeline[] {
  const pipelines: ParsedPipeline[] = [];

  /** `around` is what the enclosing commands do with this one's output. */
  function visit(node: Node | undefined, around: ParsedPipeline): void {
    if (typeof node !== "object" || node === null || node.type === "Word") return;
    const redirected = around.redirected || writesToFile(node);
    if (node.type === "Command") {
      pipelines.push({ ...around, stages: [wordsOf(node), ...around.stages], redirected, position: node.pos });
    } else if (node.type === "Pipeline") {
      const [first, ...later] = node.commands!;
      const stages = [...later.map(wordsOf), ...around.stages];
      const decisive = around.decisive && later.length === 0 && !node.prefixes?.some(({ type }) => type === "Negation");
      visit(first, { stages, decisive, redirected: redirected || later.some(writesToFile) });
    } else if (node.type === "AndOr") {
      node.commands!.forEach((command, at) => {
        visit(command, { ...around, decisive: around.decisive && !node.operators!.slice(at).includes("||") });
      });
    } else if (WRAPPERS.has(node.type ?? "")) {
      (node.commands ?? [node.command ?? node.body as Node]).forEach((child, at, { length }) => {
        visit(child, { ...around, redirected, decisive: around.decisive && at === length - 1 && !node.background });
      });
    } else {
      for (const child of Object.values(node)) visit(child, { ...around, decisive: false });
    }
  }

  visit(parse(script), { stages: [], redirected: false, decisive: true });
  return pipelines;
}

function writesToFile({ redirects = [] }: Node): boolean {
  return redirects.some((redirect) => {
    if (redirect.type !== "Redirect" || !/^&?>[>|]?$/.test(redirect.operator)) return false;
    const { descriptor, target } = redirect;
    const isStdout = !descriptor || ("value" in descriptor && descriptor.value === 1);
    return isStdout && !/^\/dev\/(?:std|tty|fd\/)/.test(target?.value ?? "");
  });
}

/** The words of a simple command, and none for any other. */
export function wordsOf(node: Node): string[] {
  if (node.type !== "Command") return [];
  const { name, args } = node as Command;
  return name ? [name, ...args].map((word) => word.type === "Word" ? word.value : word.text) : [];
}
