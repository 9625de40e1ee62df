/** A place in a log, with what the server had done by then. */
export interface Moment {
  line: number;
  answers: number;
  batches: number;
  /** Filled in with the time of the next batch. */
  next: { time: number | null };
}

/** SGLang goes on logging batches for 5 s after the exception that kills it. */
const OUTLIVED_AFTER_MS = 10_000;
const MANY_BATCHES = 50;
const MANY_ANSWERS = 20;

/** Tells whether a server went on after a line of its log. */
export class Survival {
  private lastLife = 0;
  private lastFreshStart = 0;
  private answers = 0;
  private batches = 0;
  private lastBatchTime: number | null = null;
  private awaited: Moment["next"] | null = null;

  /** It came up, or a benchmark got its results from it. */
  proven(line: number): void {
    this.lastLife = this.lastFreshStart = line;
  }

  heardFrom(line: number): void {
    this.lastLife = line;
  }

  answered(line: number): void {
    this.lastLife = line;
    this.answers++;
  }

  worked(line: number, time: number | null): void {
    this.lastLife = line;
    this.batches++;
    this.lastBatchTime = time;
    if (this.awaited) this.awaited.time = time;
    this.awaited = null;
  }

  at(line: number): Moment {
    this.awaited ??= { time: null };
    return { line, answers: this.answers, batches: this.batches, next: this.awaited };
  }

  wentOn({ line }: Moment): boolean {
    return this.lastLife > line;
  }

  /**
   * An engine finishes the batches that it has, whatever died beside it, so a few of those excuse no exception. One that
   * ended its process or thread takes more than a few answers too.
   */
  outlived({ line, answers, batches, next }: Moment, uncaught: boolean): boolean {
    if (this.lastFreshStart > line || this.answers - answers >= (uncaught ? MANY_ANSWERS : 1)) return true;
    if (next.time === null || this.lastBatchTime === null) return this.batches - batches >= MANY_BATCHES;
    return this.lastBatchTime - next.time >= OUTLIVED_AFTER_MS;
  }
}
