import { toDiagnostic } from "../kit/mod.ts";
import type { Diagnostic } from "../types.ts";

const LINKER = /^(?:\S*[\\/-])?(?:ld(?:\.\w+)*|ld64\.lld|mold): (?:(error|warning): )?(.+)$/;
const FUNCTION = /: ([Ii]n function [`'‘].+['’]):$/;
const SYMBOL =
  /^(?<file>(?:[A-Za-z]:)?[^:]+)(?::(?<line>\d+))?(?::\([^)]*\)|:function [^:]+)?: (?:error: )?(?<message>(?:undefined reference|more undefined references|multiple definition) .+)$/;
const APPLE = /^(?:Undefined symbols for architecture \w+|duplicate symbol '?\S+ in):$/;
const RECAP =
  /^(?:collect2(?:\.exe)?: error: ld returned |\S+: error: linker command failed with exit code |ld: symbol\(s\) not found |ld: \d+ duplicate symbols?\b|error: link command failed with exit code )/;

/** Reads the messages of GNU ld, gold, lld, mold and Apple's linker. */
export class LinkerDiagnostics {
  #announced?: string;
  /** The first error that has no target yet. */
  #unblamed?: Diagnostic;
  readonly #add: (diagnostic: Diagnostic) => void;
  #details?: string[];
  #continuation = /^>>> /;
  #function?: string;
  #hasErrors = false;

  constructor(add: (diagnostic: Diagnostic) => void) {
    this.#add = add;
  }

  read(text: string): boolean {
    if (this.#details && this.#continuation.test(text)) {
      // lld follows a place in the source with the same place in an object file.
      if (!text.startsWith(">>>     ")) this.#details.push(text.replace(">>> ", "").trim());
      return true;
    }
    this.#details = undefined;
    if (RECAP.test(text)) return this.#hasErrors;
    const [, severity, linked] = LINKER.exec(text) ?? [];
    const scope = linked && FUNCTION.exec(linked.slice(-2000))?.[1];
    if (scope) {
      this.#function = scope;
      return true;
    }

    const symbol = SYMBOL.exec(linked ?? text)?.groups;
    const isApple = APPLE.test(text) || linked === "Undefined symbols:";
    if (!symbol && !linked && !isApple) return false;
    const diagnostic = toDiagnostic(symbol ?? { severity, message: linked ?? text });
    // An object without debug information has only an offset: `(.text+0x17)`.
    if (diagnostic.file?.startsWith("(")) diagnostic.file = undefined;
    diagnostic.details = this.#details = symbol && !symbol.line && this.#function ? [this.#function] : [];
    this.#continuation = isApple ? /^ {2,}(?:"|\S+(?: .*)? in \S|\/|\.\.\.|\(maybe )/ : /^>>> /;
    this.#hasErrors ||= diagnostic.severity === "error";
    this.#add(diagnostic);
    if (diagnostic.severity === "error") this.#unblamed ??= diagnostic;
    if (this.#announced && this.#unblamed) this.blame(this.#announced);
    return true;
  }

  /** Notes what is being linked, where the build says so before the linker speaks. */
  announce(target: string): void {
    this.#announced = target;
    this.#unblamed = undefined;
  }

  /** Names the target that the latest errors kept from being linked. The linker does not say it. */
  blame(target: string): void {
    this.#unblamed?.details?.unshift(`linking ${target}`);
    this.#unblamed = this.#announced = undefined;
  }
}
