import { styleText } from "node:util";
import { printable } from "@/lib/util/printable";

type Style = "red" | "green" | "yellow" | "dim";

const STYLES: Record<string, Style> = {
  pass: "green",
  improved: "green",
  fail: "red",
  failed: "red",
  regressed: "red",
  invalid: "yellow",
  incomplete: "yellow",
  incomparable: "yellow",
  missing: "yellow",
  unknown: "yellow",
};

function wantsColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(process.stdout.isTTY) && TERM !== "dumb";
}

/** Colours text by the status that it stands for. */
export function paint(status: string, text: string): string {
  const style = STYLES[status];
  return style && wantsColour() ? styleText(style, text, { validateStream: false }) : text;
}

/** For people, on standard error, so that standard output stays fit to parse. */
export function note(text: string): void {
  console.error(printable(text));
}

/** JSON escapes the lower control characters only, and a terminal obeys these too. */
const STEERING = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log(JSON.stringify(value, null, 2).replace(STEERING, escaped));
}
