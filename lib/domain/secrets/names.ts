/** Which names hold secrets, and which values under a doubtful name are something else. */

/** Tells a secret from a setting or a measurement. `after` is the text that follows the value. */
export type ValueTest = (value: string, after: string) => boolean;

const SECRET =
  /(?:api[_.-]?keys?|(?:secret|access|private|subscription|auth|license|account|encryption|signing|master)[_.-]?key|secret|passw(?:or)?d|passphrase|authorization|cookie|credentials?)$/i;
const ACCESS_TOKEN =
  /(?:^|[_.-])(?:hf|hub|huggingface|o?auth|access|api|bearer|github|gitlab|gh|job|refresh|session|security|private|registry|deploy|slack|vault|ngc|stressboard)[_.-]?token$/i;
const BARE_TOKEN = /(?:^|^--|\.)token$/i;
const TOKEN_VARIABLE = /(?:^|\.)[A-Z0-9_]+_TOKEN$/;
const MODEL_TOKEN = /(?:^|[_.])(?:EOS|BOS|PAD|UNK|SEP|MASK|STOP|PER|FIRST|OUTPUT|INPUT)_TOKEN$/;
const SHORT_PASSWORD = /\w[_.-](?:pass|PASS|Pass|pwd|PWD)$|[a-z](?:Pass|Pwd)$|^(?:--pass|Pwd|(?:DB|PG|SSH)PASS)$/;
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
const isNoPass: ValueTest = (value, after) =>
  isNoSetting(value, after) &&
  !/^[A-Za-z_][\w.]*(?:\(|[a-z]Pass$)/.test(value) &&
  !(/^[A-Z]?[a-z]+$/.test(value) && /^ (?:\d+|[a-z]+)(?:[ .,]|$)/m.test(after));
/** Docker and npm keep `user:password` under this name, in base64. Other tools keep a method's name there. */
const isEncoded: ValueTest = (value) => /^(?=.*[a-z])(?=.*[A-Z].*[A-Z])(?=.*[\d=])[A-Za-z0-9+/]{8,}={0,2}$/.test(value);

/** How to tell whether this name's value is a secret, or null if it never is. `before` is the text before the name. */
export function secretTestFor(name: string, before: string): ValueTest | null {
  if (SECRET.test(name) || ACCESS_TOKEN.test(name)) return always;
  if (BARE_TOKEN.test(name)) return isNoCount;
  if (TOKEN_VARIABLE.test(name)) return MODEL_TOKEN.test(name) ? null : isNoSetting;
  if (SHORT_PASSWORD.test(name)) return OTHER_PASS.test(name) ? null : isNoPass;
  // Alone, the word is most often a test's result, or the working directory.
  if (/^(?:pass|PASS|pwd)$/.test(name))
    return /(?:user(?:name)?["']?\s?[:=].*\n?.*|export )$/i.test(before) ? isNoPass : null;
  return AUTH.test(name) ? isEncoded : null;
}
