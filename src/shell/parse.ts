import { type Command, parse, type Redirection } from "unbash";

/** One pipeline of a shell string. */
export interface ParsedPipeline {
  /** The words of each stage. A group or a loop after the first stage has none. */
  stages: string[][];
  /** Its last stage's stdout goes to a file. */
  redirected: boolean;
  /** It stands in a loop, so it may run several times. */
  repeated: boolean;
  /** Where its first command starts in the string. */
  position?: number;
}

interface Node {
  type?: string;
  pos?: number;
  commands?: readonly Node[];
  command?: Node;
  redirects?: readonly Redirection[];
}

const LOOPS = new Set(["For", "ArithmeticFor", "While", "Select", "Function"]);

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
      visit(first, { ...around, stages, redirected: redirected || later.some(writesToFile) });
    } else {
      const inside = { ...around, redirected, repeated: around.repeated || LOOPS.has(node.type ?? "") };
      for (const child of node.type === "Redirected" ? [node.command] : Object.values(node)) visit(child, inside);
    }
  }

  visit(parse(script), { stages: [], redirected: false, repeated: false });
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
