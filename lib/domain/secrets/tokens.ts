/** Secrets that are known by their own form, with no name. */
import { WORD_START } from "./escapes";
import { endOf, type Rule, type Span, stickyAt } from "./rule";

const PREFIXED = [
  /hf_[A-Za-z0-9]{30,200}/,
  /(?:(?<!_)|(?=.{0,20}[A-Za-z0-9]{20}))sk-[\w-]{20,300}/,
  // After a backslash, the n is a line feed's.
  /(?<!\\)nvapi-[\w-]{20,300}/,
  /gh[pousr]_\w{30,300}|github_pat_\w{30,300}/,
  /glpat-[\w-]{20,100}/,
  /xox[abpr]-[\w-]{20,200}/,
  /AKIA[0-9A-Z]{16}/,
  /eyJ[\w-]{10,1000}\.eyJ[\w-]{10,4096}\.[\w-]{10,1000}/,
  /sbt_[\w-]{40,100}/,
];

export const prefixedTokens: Rule = {
  trigger: new RegExp(`${WORD_START}(?:${PREFIXED.map(({ source }) => source).join("|")})`, "y"),
  openings: ["hf_", "sk-", "nva", "ghp", "gho", "ghu", "ghs", "ghr", "git", "glp", "xox", "AKI", "eyJ", "sbt"],
  find: (_text, trigger) => [[trigger.index, endOf(trigger)]],
};

/** In a form, a space is a plus. */
const BEARER_TOKEN = /([ +]+)(?!(?:authentication|authorization)\b)[\w.~+/=-]{12,4096}/y;
/** Whole runs of base64, and no long number that follows a key which was cut short. */
const KEY_LINE = /(?<![\\%#A-Za-z0-9+/=])(?![\d+eE]+(?![\w+/=]))[A-Za-z0-9+/=]{16,}/g;

function bearerToken(text: string, at: number): Span[] {
  const token = stickyAt(BEARER_TOKEN, text, at);
  return token ? [[at + (token[1] ?? "").length, endOf(token)]] : [];
}

function privateKey(text: string, at: number): Span[] {
  const body = text.slice(at, at + 8192).split("-----END")[0] ?? "";
  return [...body.matchAll(KEY_LINE)].map((line) => [at + line.index, at + endOf(line)]);
}

export const announcedTokens: Rule = {
  trigger: /(?:[Bb]earer|BEARER)(?=[ +%\\&])|(?<=----)-BEGIN [A-Z ]{0,20}PRIVATE KEY-----/y,
  openings: ["bea", "-BE"],
  find: (text, trigger) => (trigger[0].startsWith("-") ? privateKey : bearerToken)(text, endOf(trigger)),
};
