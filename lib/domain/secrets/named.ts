/** Secrets that are known by the name that they are given. */
import { pastEscape } from "./escapes";
import { secretTestFor } from "./names";
import { elementText, pairedValue } from "./pairs";
import { endOf, type Rule, type Span, stickyAt } from "./rule";
import { assignedAt, FLAG_GAP, valueAt } from "./values";

const NAME_BEFORE = /(?<=([\w.-]{0,80}))/y;
const ASSIGNMENT = /(""?|')?[ \t]{0,200}[:=][ \t]{0,200}/y;
const AFTER_FLAG = new RegExp(FLAG_GAP, "y");
/** A header as a list of two. */
const PAIR_GAP = /",\s{0,200}(?=")/y;
const SENTENCE = /(?<=: )[A-Z]?[a-z]+ \w/y;

function valuesOf(text: string, [from, to]: Span): Span[] {
  const name = text.slice(from, to);
  const assignment = stickyAt(ASSIGNMENT, text, to);
  if (assignment) return assignedAt(text, endOf(assignment), assignment[1]);
  if (text[from - 1] === "<" && text[to] === ">") return elementText(text, to + 1);
  const paired = pairedValue(text, [from, to]);
  if (paired.length > 0 || !/-|^authorization$/i.test(name)) return paired;
  const gap = stickyAt(name.startsWith("--") ? AFTER_FLAG : PAIR_GAP, text, to);
  return gap ? valueAt(text, endOf(gap)) : [];
}

/** The look-behind keeps metric names such as time_to_first_token off the slow path. */
const LAST_WORD =
  "keys?|secret|pass(?:w(?:or)?d|phrase)?|pwd|auth(?:orization)?|cookie|credentials?|token(?<!(?:first|second|output|#)_?token)";
/** And this keeps prose off it: before a space or a comma, the word must end a flag or the value of a `name`. */
const USED_AS_NAME = String.raw`(?=["'<>]|[ \t]{0,200}[:=\\&%])|(?=[\s,}]|$)(?<=(?:--|[:=][ \t]{0,200})[\w.-]{1,80})`;

export const namedSecrets: Rule = {
  trigger: new RegExp(`(?:${LAST_WORD})(?:${USED_AS_NAME})`, "iy"),
  openings: ["key", "sec", "pas", "pwd", "aut", "coo", "cre", "tok"],
  find(text, trigger) {
    const to = endOf(trigger);
    const from = pastEscape(text, to - (stickyAt(NAME_BEFORE, text, to)?.[1] ?? "").length);
    const isSecret = secretTestFor(text, [from, to]);
    if (!isSecret) return [];
    return valuesOf(text, [from, to]).filter((span) =>
      isSecret(text.slice(...span), Boolean(stickyAt(SENTENCE, text, span[0]))),
    );
  },
};
