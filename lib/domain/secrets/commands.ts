/** Flags that hold a password only after one program's name: `-p` is also a port, and `-u` a user id. */
import { WORD_START } from "./escapes";
import { endOf, type Rule, type Span, stickyAt } from "./rule";
import { FLAG_GAP, secretIn, valueAt } from "./values";

/** One command's arguments: over continued lines and the items of a list, and no further than a pipe or its string. */
const ARGUMENTS =
  /(?:\s"(?:[^"\\\n]|\\.){0,2000}"(?!:)|\s'[^'\n]{0,2000}'(?!:)|[\\,]\r?\n|\n {0,200}- (?!\w+:\s)|(?!&&|\\[nr"]|["'][:\]])[^\n|;<]){0,1000}/y;
const FARTHEST = 8192;
const REGISTRY_TOOL = /(?<=\b(?:docker|podman|buildah|skopeo|nerdctl|oras|crane|cosign|helm|az|oc)\b[^|;&]{0,80})/y;
/** `echo PASSWORD | docker login --password-stdin` */
const PIPED_IN = /(?<=\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) +([^\s|]{1,4096} *\|[^|\n]{1,80}))/y;

const flag = (names: string): RegExp => new RegExp(String.raw`(?<=[\s"'])(?:${names})(?:=|${FLAG_GAP}|(?![\s-]))`, "g");

/** `user:password`, or a key in the user's place and no password. */
function passwordOf(text: string, [from, to]: Span): Span[] {
  const colon = from + text.slice(from, to).indexOf(":");
  if (colon < from) return [];
  if (colon < to - 1) return secretIn(text, colon + 1, to);
  // The password may follow in escaped quotes.
  if (/^(?:\\+["']|&)/.test(text.slice(to, to + 16))) return [];
  const isQuotedApart = /^["'][^\s,}\]]/.test(text.slice(to, to + 2)) && text[from - 1] !== text[to];
  return isQuotedApart ? valueAt(text, to) : secretIn(text, from, colon);
}

const PASSWORD_FLAGS: Record<string, RegExp> = {
  curl: flag(String.raw`-[sSfkLviIgGN#]{0,8}[uU]|--(?:proxy-)?user(?![\w-])`),
  login: flag("-p"),
  // Later in its line come the flags of ssh, whose -p is a port.
  sshpass: flag(String.raw`(?<=^["']?,?\s+["']?)-p`),
  // With a space after it, this -p asks for the password, and the next word is a database.
  mysql: /(?<=[\s"'])-p(?=\w|["']\w)/g,
  "redis-cli": flag("-a"),
};

function pipedIn(text: string, at: number): Span[] {
  const piped = stickyAt(PIPED_IN, text, at)?.[1];
  return piped
    ? valueAt(text, at - piped.length).map(([from, to]) => [from, Math.min(to, text.indexOf("|", from))])
    : [];
}

export const commands: Rule = {
  trigger: new RegExp(
    String.raw`${WORD_START}(?:${Object.keys(PASSWORD_FLAGS).join("|")})(?=(?:\.exe)?[\s"'\\&%])`,
    "y",
  ),
  openings: Object.keys(PASSWORD_FLAGS).map((program) => program.slice(0, 3)),
  find(text, trigger) {
    const [program, from] = [trigger[0], endOf(trigger)];
    const flags = PASSWORD_FLAGS[program];
    if (!flags || (program === "login" && !stickyAt(REGISTRY_TOOL, text, trigger.index))) return [];
    // What follows the program's next mention is searched from there.
    const [ahead = ""] = text.slice(from, from + FARTHEST).split(new RegExp(`\\b${program}[\\s"']`), 1);
    const given = stickyAt(ARGUMENTS, ahead, 0)?.[0] ?? "";
    if (program === "login" && given.includes("--password-stdin")) return pipedIn(text, trigger.index);
    const values = [...given.matchAll(flags)].flatMap((found) => valueAt(text, from + endOf(found)));
    return program === "curl" ? values.flatMap((value) => passwordOf(text, value)) : values;
  },
};
