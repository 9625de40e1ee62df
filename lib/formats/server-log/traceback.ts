import type { Scope } from "./classify";
import type { Level, LogLine } from "./log-line";
import { BYSTANDER_FRAME, CLIENT_FRAME, ENGINE_FRAME, OUTERMOST_FRAME, REQUEST_FRAME } from "./patterns";

export const TRACEBACK_START = /Traceback \(most recent call last\):?\s*$/;
export const CHAINED = /^ ?(?:During handling of the above exception|The above exception was the direct cause)/;

const RAISED = /^(?:[\w<>]+\.)*_?[A-Z]\w*[a-z]\w*(?:\([\w.]+\))?(?::(?! +\d+%).*)?$|^(?:\w+\.)+\w+: /s;
const FRAME_SCOPES: [RegExp, Scope][] = [
  [BYSTANDER_FRAME, "ignored"],
  [CLIENT_FRAME, "client"],
  [REQUEST_FRAME, "request"],
  [ENGINE_FRAME, "engine"],
];
const MOST_KEPT = 80;

/** One Python traceback, gathered line by line from one writer. */
export class Traceback {
  private readonly lines: string[] = [];
  private framesScope: Scope = "unknown";
  private lastFrame = "";
  /** Whether nothing caught it, so that it ended its process. */
  uncaught = false;
  lastLine: number;

  constructor(
    readonly opening: LogLine,
    readonly level: Level | null,
    private readonly headerScope: Scope,
    readonly firstLine: number,
  ) {
    this.lastLine = firstLine;
  }

  /** The frames outrank a header that may have been about something else, when they show an engine or a process dying. */
  get scope(): Scope {
    const overruled = this.headerScope === "request" && (this.framesScope === "engine" || this.uncaught);
    return this.headerScope === "unknown" || overruled ? this.framesScope : this.headerScope;
  }

  get raisedIn(): string {
    const frame = /["/]([^"/]+)", line \d+, in (\S+)/.exec(this.lastFrame);
    return frame ? `${frame[1]} ${frame[2]}` : "";
  }

  /** Takes a frame or the exception that closes the traceback. Anything else is another writer's line. */
  take(rawBody: string, number: number): "frame" | "raised" | null {
    // An exception group draws a margin.
    const body = rawBody.includes("|") ? rawBody.replace(/^ *\| ?/, "") : rawBody;
    const within = body === "" || body[0] === " " || body[0] === "\t" || body.startsWith('File "');
    if (!within && !(this.lines.length > 0 && RAISED.test(body))) return null;
    this.lastLine = number;
    if (this.lines.push(body.slice(0, 400)) > MOST_KEPT) this.lines.splice(10, 2, "  …");
    if (within && body.includes('File "') && /", line \d+, in \S+$/.test(body)) this.readFrame(body.slice(0, 400));
    return within ? "frame" : "raised";
  }

  private readFrame(frame: string): void {
    if (this.lastFrame === "") this.uncaught = OUTERMOST_FRAME.test(frame);
    this.lastFrame = frame;
    if (this.framesScope !== "unknown") return;
    const scope = FRAME_SCOPES.find(([pattern]) => pattern.test(frame))?.[1] ?? "unknown";
    // Start-up code passes through the request handlers' files too.
    if (scope !== "request" || !this.uncaught) this.framesScope = scope;
  }

  get text(): string {
    return ["Traceback (most recent call last):", ...this.lines].join("\n");
  }
}
