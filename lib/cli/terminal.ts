import { styleText } from "node:util";
import { printable } from "@/lib/domain/printable";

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

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}
