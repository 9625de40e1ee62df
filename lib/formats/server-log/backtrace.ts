import { isFrame } from "./frames";

const MOST_FRAMES = 30;
/** A heading or two, and what the signal handler knows, stand between a crash and its frames. */
const FRAMES_WITHIN = 8;
const THREAD_HEADING = /^(Current thread|Thread) 0x\w+/;

/** The frames that are printed under a crash, gathered line by line. */
export class Backtrace {
  private readonly frames: string[] = [];
  /** Python lists every thread, and only one of them crashed. */
  private inOtherThread = false;
  private lastLine: number;
  done = false;

  constructor(
    readonly writer: string,
    readonly crashLine: number,
  ) {
    this.lastLine = crashLine;
  }

  pass(number: number): void {
    this.done ||= number - this.lastLine > FRAMES_WITHIN;
  }

  /** Whether the line was part of it. */
  take(body: string, number: number): boolean {
    const heading = THREAD_HEADING.exec(body);
    if (!heading && !isFrame(body)) return false;
    this.lastLine = number;
    if (heading) this.inOtherThread = heading[1] === "Thread";
    else if (!this.inOtherThread && this.frames.length < MOST_FRAMES) this.frames.push(body.slice(0, 400));
    return true;
  }

  text(): string | null {
    return this.frames.length > 0 ? this.frames.join("\n") : null;
  }
}
