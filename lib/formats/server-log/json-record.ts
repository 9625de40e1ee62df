import { parseLine, textAt } from "@/lib/formats/text/json";
import { isRecord } from "@/lib/util/text";

export interface JsonRecord {
  /** The time, level and first line, as a text log would have them. */
  opening: string;
  /** The rest of its message, and its traceback. */
  rest: string[];
  process: string;
}

const STRING = String.raw`"((?:[^"\\]|\\.)*)"`;
/** Nearly all of a Dynamo log, which is too much to parse line by line. */
const DYNAMO_INFO = new RegExp(String.raw`^\{"time":"([^"]+)","level":"INFO".*?"message":${STRING}`);
const LEVEL_KEY = /"(?:level|levelname|severity)"\s*:\s*"(?:trace|debug|info|notice|warn|error|fatal|critical)/i;
/** Docker's log driver, Fluent Bit and Cloud Logging keep a line as it was. Their level tells only its stream. */
const COLLECTED = new RegExp(String.raw`"(?:log|textPayload)"\s*:\s*${STRING}`);

/** Whether a text opens with a log's record in JSON. */
export function isJsonRecord(text: string): boolean {
  const start = text.slice(0, 2000).split("\n", 1)[0] ?? "";
  return (
    start.startsWith('{"') && (LEVEL_KEY.test(start) || (COLLECTED.test(start) && /"(?:stream|timestamp)"/.test(start)))
  );
}

/** A record as vLLM, Dynamo or Python's JSON loggers write it, or null for other text. */
export function readJsonRecord(text: string): JsonRecord | null {
  const routine = DYNAMO_INFO.exec(text);
  if (routine) return { opening: `${routine[1]} INFO ${routine[2]?.replaceAll('\\"', '"')}`, rest: [], process: "" };
  const collected = COLLECTED.test(text) ? rawText(parseLine(text), "log", "textPayload") : undefined;
  if (collected !== undefined) return { opening: collected, rest: [], process: "" };
  const record = LEVEL_KEY.test(text) ? parseLine(text) : undefined;
  const [level, message] = [textAt(record, "levelname", "level", "severity"), rawText(record, "message", "msg")];
  if (!level || !message) return null;
  const time = textAt(record, "asctime", "time", "timestamp");
  const reason = textAt(record, "error", "error_detail");
  const raised = textAt(record, "exc_info", "exception", "stack_trace");
  const [first, ...rest] = `${message}${reason ? ` error=${reason}` : ""}${raised ? `\n${raised}` : ""}`.split("\n");
  return {
    opening: stamped(time, level.toUpperCase(), first ?? ""),
    rest,
    process: textAt(record, "processName") ?? "",
  };
}

/** With its indentation, which tells a traceback's frames. */
function rawText(record: unknown, ...keys: string[]): string | undefined {
  return keys.map((key) => (isRecord(record) ? record[key] : null)).find((value) => typeof value === "string");
}

/** vLLM's own date format has no year, and comes after the level. */
function stamped(time: string | undefined, level: string, message: string): string {
  if (time && /^\d\d-\d\d [\d:.]+$/.test(time)) return `${level} ${time} ${message}`;
  const local = /^\d{4}-\d\d-\d\d[T ][\d:.,]+Z?/.exec(time ?? "")?.[0];
  return local ? `${local} ${level} ${message}` : `${level} ${message}`;
}
