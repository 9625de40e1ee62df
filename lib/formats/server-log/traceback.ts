import type { Scope } from "./classify";
import type { Level, LogLine } from "./log-line";
import { CLIENT_FRAME, ENGINE_FRAME, REQUEST_FRAME } from "./patterns";

export const TRACEBACK_START = /Traceback \(most recent call last\):?\s*$/;
export const CHAINED = /^(?:During handling of the above exception|The above exception was the direct cause)/;

const RAISED = /^(?:[\w<>]+\.)*_?[A-Z]\w*[a-z]\w*(?::.*)?$|^(?:\w+\.)+\w+: /s;
const MOST_KEPT = 80;

/** One Python traceback, gathered line by line from one writer. */
export class Traceback {
  private readonly lines: string[] = [];
  private framesScope: Scope = "unknown";
  raisedIn = "";
  lastLine: number;

  constructor(
    readonly opening: LogLine,
    readonly level: Level | null,
    private readonly headerScope: Scope,
    readonly firstLine: number,
  ) {
    this.lastLine = firstLine;
  }

  get scope(): Scope {
    return this.headerScope === "unknown" ? this.framesScope : this.headerScope;
  }

  /** Takes a frame or the exception that closes the traceback. Anything else is another writer's line. */
  take(rawBody: string, number: number): "frame" | "raised" | null {
    // An exception group draws a margin.
    const body = rawBody.replace(/^ *\| ?/, "");
    const raised = this.lines.length > 0 && RAISED.test(body);
    if (!raised && !/^\s|^File "/.test(body) && body !== "") return null;
    this.lastLine = number;
    if (this.lines.push(body.slice(0, 400)) > MOST_KEPT) this.lines.splice(10, 2, "  …");
    if (raised) return "raised";
    const frame = /File "(?:[^"]*\/)?([^"/]+)", line \d+, in (\S+)/.exec(body);
    if (!frame) return "frame";
    this.raisedIn = `${frame[1]} ${frame[2]}`;
    if (this.framesScope === "unknown")
      this.framesScope = CLIENT_FRAME.test(body)
        ? "client"
        : REQUEST_FRAME.test(body)
          ? "request"
          : ENGINE_FRAME.test(body)
            ? "engine"
            : "unknown";
    return "frame";
  }

  get text(): string {
    return ["Traceback (most recent call last):", ...this.lines].join("\n");
  }
}
