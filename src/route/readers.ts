import type { AdapterEntry, Line, Reader, Report } from "../../adapters/types.ts";
import type { Block } from "../lines/block.ts";
import type { Origin, Stream } from "../lines/types.ts";

/** A line as an adapter is offered it. */
export interface OfferedLine extends Line {
  readonly block: Block;
  readonly index: number;
}

/** Where something stands in the output: after this line of a stream's raw log. */
export interface Position {
  stream: Stream;
  line: number;
}

/** The lines that one reader has claimed between two of its reports, and the report that ends them. */
export interface Run {
  /** What its lines have in `Block.owners`. */
  readonly id: number;
  readonly entry: AdapterEntry;
  readonly inTask: boolean;
  /** Its last claimed line. */
  readonly end: Position;
  report?: Report;
  /** It was still going on at the end of the output. */
  open?: boolean;
  /** Its lines are to be printed after all, and its report is void. */
  disowned?: boolean;
}

/** An adapter's reader, with the run that it is in. */
export interface ActiveReader {
  readonly entry: AdapterEntry;
  readonly task: Origin | undefined;
  reader: Reader;
  run?: Run;
  /** The reports that it has handed over since the router last looked. */
  readonly handedOver: Report[];
}

/** The readers of one task, or of the lines outside any. Tasks' lines are interleaved, so they cannot share a reader. */
export class TaskReaders {
  readonly task: Origin | undefined;
  readonly readers = new Map<AdapterEntry, ActiveReader>();
  /** Readers that are not idle, the latest to claim first. The list is replaced, never changed. */
  awake: readonly ActiveReader[] = [];

  constructor(task?: Origin) {
    this.task = task;
  }

  /** Brings `awake` up to date after a reader has been offered a line. */
  note(active: ActiveReader, idle: boolean, claimed: boolean): void {
    const { awake } = this;
    if (idle ? !awake.includes(active) : awake[0] === active || (!claimed && awake.includes(active))) return;
    const others = awake.filter((other) => other !== active);
    this.awake = idle ? others : [active, ...others];
  }
}
