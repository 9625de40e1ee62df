/** Which names hold secrets, and which values under a doubtful name are something else. */
import type { Span } from "./rule";

/** Tells a secret from a setting or a measurement. `inSentence` says that a colon is before it and words follow. */
export type ValueTest = (value: string, inSentence: boolean) => boolean;

const SECRET =
  /(?:api[_.-]?keys?|(?:secret|access|private|subscription|auth|license|account|encryption|signing|master)[_.-]?key|secret|passw(?:or)?d|passphrase|authorization|cookie|credentials?)$/i;
const ACCESS_TOKEN =
  /(?:^|[_.-])(?:hf|hub|huggingface|o?auth|access|api|bearer|github|gitlab|gh|job|refresh|session|security|private|registry|deploy|slack|vault|ngc|stressboard)[_.-]?token$/i;
const BARE_TOKEN = /(?:^|^--|\.)token$/i;
const TOKEN_VARIABLE = /(?:^|\.)[A-Z0-9_]+_TOKEN$/;
const MODEL_TOKEN = /(?:^|[_.])(?:EOS|BOS|PAD|UNK|SEP|MASK|STOP|PER|FIRST|OUTPUT|INPUT)_TOKEN$/;
const SHORT_PASSWORD = /\w[_.-](?:pass|PASS|Pass|pwd|PWD)$|[a-z](?:Pass|Pwd)$|^(?:--pass|Pwd)$/;
const ACCOUNT_PASSWORD =
  /(?:^|[_.-])(?:db|database|mysql|postgres|pg|redis|mongo|smtp|registry|docker|proxy|ssh|ldap|auth|admin|root|user)[_.-]?(?:pass|pwd)$/i;
/** A pass of a compiler, or over a model or its data. */
const OTHER_PASS =
  /(?:^|[_.-])(?:enable|disable|skip|compil|inductor|llvm|mlir)|(?:^|[_.-])(?:custom|pre|post|grad|graph|fusion|fused?|opt|optimi[sz]\w+|lowering|rewrite|transform|elimination|cleanup|noop|forward|backward|fwd|bwd|prefill|decode|warmup|first|second|third|last|final|next|current|single|multi|one|two|per|low|high|by|must|all|overall)[_.-]?pass$/i;
const AUTH = /(?:^|[_.-])auth$/i;

const SWITCH = /^(?:y|n|yes|no|on|off|ok|auto|all|default|(?:en|dis)abled?|pass(?:ed)?|fail(?:ed)?|skip(?:ped)?)$/i;
const QUANTITY = /^[+-]?(?:\d{1,5}|\d*\.\d+(?:e[+-]?\d+)?|\d+\/\d+)(?:%|[mun]?s)?$/;

const always: ValueTest = () => true;
const isNoSetting: ValueTest = (value) => !SWITCH.test(value) && !QUANTITY.test(value);
/** Servers count tokens: "token: 22848" and "per token: 12.5ms" are measurements. */
const isNoCount: ValueTest = (value) => value.length >= 6 && !/^[\d.]+[a-z/]{0,5}$|^[<{(]/i.test(value);
/** A compiler's pass is also given as a class or a call, or followed by a sentence on what it did. */
const isNoPass: ValueTest = (value, inSentence) =>
  isNoSetting(value, inSentence) &&
  !inSentence &&
  !/Pass\(|(?:Fusion|Elimination|Cleanup|Inductor|Graph)Pass$/.test(value);
/** Docker and npm keep `user:password` under this name, in base64. Other tools keep a method's name there. */
const isEncoded: ValueTest = (value) => /^(?=.*[a-z])(?=.*[A-Z].*[A-Z])(?=.*[\d=])[A-Za-z0-9+/]{8,}={0,2}$/.test(value);

const USER_BEFORE = /user(?:name)?["']?\s?[:=].*\n?.*$/i;

/** How to tell whether the value of the name at this span is a secret, or null if it never is. */
export function secretTestFor(text: string, [from, to]: Span): ValueTest | null {
  const name = text.slice(from, to);
  if (SECRET.test(name) || ACCESS_TOKEN.test(name) || ACCOUNT_PASSWORD.test(name)) return always;
  if (BARE_TOKEN.test(name)) return isNoCount;
  if (TOKEN_VARIABLE.test(name)) return MODEL_TOKEN.test(name) ? null : isNoSetting;
  if (SHORT_PASSWORD.test(name)) return OTHER_PASS.test(name) ? null : isNoPass;
  // Alone, the word is most often a test's result, or the working directory.
  if (name === "PASS" && text[to] === "=") return isNoPass;
  if (/^(?:pass|PASS|pwd)$/.test(name))
    return USER_BEFORE.test(text.slice(Math.max(0, from - 100), from)) ? isNoPass : null;
  return AUTH.test(name) ? isEncoded : null;
}
