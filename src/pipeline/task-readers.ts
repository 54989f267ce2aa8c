import type { AdapterEntry, Reader, Report } from "../../adapters/types.ts";
import type { Task } from "../lines/ci-prefix.ts";
import { appendTo } from "../text/append-to.ts";

/** The readers of one task, or of the lines outside any. Tasks' lines are interleaved, so they cannot share a reader. */
export class TaskReaders {
  readonly task: Task | undefined;
  readonly readers = new Map<AdapterEntry, Reader>();
  /** Readers that are not idle, the latest to claim first. */
  awake: AdapterEntry[] = [];

  readonly #reports = new Map<AdapterEntry, Report[]>();

  handOver(entry: AdapterEntry, report: Report): void {
    appendTo(this.#reports, entry, report);
  }

  constructor(task?: Task) {
    this.task = task;
  }

  /** Brings `awake` up to date after a reader has been offered a line. */
  note(entry: AdapterEntry, idle: boolean, claimed: boolean): void {
    const { awake } = this;
    if (idle ? !awake.includes(entry) : awake[0] === entry || (!claimed && awake.includes(entry))) return;
    const others = awake.filter((other) => other !== entry);
    this.awake = idle ? others : [entry, ...others];
  }

  /** The reports, in the order of these adapters' names. */
  finish(order: readonly string[]): Report[] {
    const folder = this.task?.folder;
    return [...this.readers]
      .sort(([a], [b]) => order.indexOf(a.name) - order.indexOf(b.name))
      .flatMap(([entry, reader]) => {
        const last = reader.finish() ?? [];
        return [...this.#reports.get(entry) ?? [], ...last];
      })
      .map((report) => folder ? { ...report, folder } : report);
  }
}
