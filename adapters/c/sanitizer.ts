import type { Failure, Frame, Host, Line, Reader, ReaderState, Report } from "../types.ts";

const START = /^(?:==\d+== ?ERROR|WARNING): (\w+Sanitizer: .+)$/;
const FRAME = /^ {4}#\d+ (?:0x[\da-f]+ +)?(?:in )?(.*)$/;
const PLACE = /^(\S+?):(\d+)(?::\d+)?$/;
const LIBRARY =
  /^(?:__|_start\b|testing::|\S+ testing::|RUN_ALL_TESTS)|[ (]\/(?:usr\/)?(?:lib|include)\b|\/(?:libsanitizer|compiler-rt|sysdeps|csu|nptl)\//;
const REGISTERS = / (?:at pc 0x|\(pc 0x|\(pid=).*/;
const SHADOW =
  /^(?:Shadow bytes around |Shadow byte legend |(?: {2}|=>)0x[\da-f]+:[ \[\]\da-f]+$| {2}[A-Z][A-Za-z ]{1,30}: [ \da-f]+$|==\d+==ABORTING$)/;
const FENCE = /^={18,}$/;
const DESCRIBED_FRAMES = 6;

export function createReader(host: Pick<Host, "before" | "claim">): SanitizerReader {
  return new SanitizerReader(host);
}

/** Reads the reports of AddressSanitizer, LeakSanitizer and ThreadSanitizer, each stack on one line. */
class SanitizerReader implements Reader {
  state: ReaderState = "idle";
  readonly #failures: (Failure & { details: string[] })[] = [];
  readonly #stack: string[] = [];
  readonly #host: Pick<Host, "before" | "claim">;

  constructor(host: Pick<Host, "before" | "claim">) {
    this.#host = host;
  }

  read({ text }: Line): boolean {
    const message = START.exec(text)?.[1];
    if (message) {
      const [fence] = this.#host.before();
      if (fence && FENCE.test(fence.text)) this.#host.claim(fence);
      this.#flushStack();
      this.#failures.push({ id: "", message: message.replace(REGISTERS, ""), details: [] });
      this.state = "record";
    } else if (this.state === "record") this.#readBody(text);
    else if (this.state === "idle" || !(SHADOW.test(text) || FENCE.test(text))) {
      this.state = "idle";
      return false;
    }
    return true;
  }

  finish(): Report[] {
    this.#flushStack();
    return this.#failures.length > 0 ? [{ tool: "sanitizer", failures: this.#failures }] : [];
  }

  #readBody(text: string): void {
    const failure = this.#failures.at(-1)!;
    const call = FRAME.exec(text)?.[1];
    if (call !== undefined) return this.#readFrame(call, failure);
    this.#flushStack();
    const isSummary = text.startsWith("SUMMARY: ");
    if (isSummary) this.state = "running";
    // Only that of leaks adds something: their total.
    if (text.trim() !== "" && (!isSummary || text.includes(" leaked in "))) failure.details.push(text.trim());
  }

  #readFrame(call: string, failure: Failure): void {
    if (LIBRARY.test(call)) return;
    const frame = toFrame(call);
    if (frame && !failure.file) Object.assign(failure, { file: frame.file, line: frame.line });
    this.#stack.push(frame ? `${frame.file}:${frame.line} ${frame.name}` : call);
  }

  #flushStack(): void {
    const stack = this.#stack.splice(0);
    const cut = stack.length - DESCRIBED_FRAMES;
    if (cut > 1) stack.splice(DESCRIBED_FRAMES - 1, cut, `… ${cut} frames`);
    if (stack.length > 0) this.#failures.at(-1)!.details.push(`at ${stack.join(" < ")}`);
  }
}

/** `main /shop/cart.c:4`, which ThreadSanitizer follows with the binary. Undefined without debug information. */
function toFrame(call: string): Frame | undefined {
  const words = call.split(" ");
  const at = words.findLastIndex((word) => PLACE.test(word));
  const [, file, line] = PLACE.exec(words[at] ?? "") ?? [];
  return file ? { file, line: Number(line), name: words.slice(0, at).join(" ") } : undefined;
}
