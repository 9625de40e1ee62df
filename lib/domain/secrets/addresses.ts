/** Credentials before the `@` of an address, with a scheme or without. */
import { pastEscape } from "./escapes";
import { type Rule, type Span, stickyAt } from "./rule";
import { secretIn } from "./values";

const DIGEST = /@sha\d{1,3}[:-]/y;
const WORD_BEFORE = /(?<=([^\s"'\\<>]{0,700}))/y;
const USER_AND_PASSWORD = /^([^:/[\],]*)(?::(.*))?$/;
/** What follows the colon is a port, or an earlier address's password and host, and the `@` comes long after it. */
const PAST_THE_HOST = /^\d{1,5}[/,;|?)\]]|^[${].*\/|@[^@]*[/,;|]/;
/** These take a token in the place of a user. Before the `@` of `ssh://` or `postgres://` stands only a name. */
const TAKES_TOKEN = /(?:https?|wss?|rediss?|nats|grpcs?)$/i;
const USER_NAME = /^(?:[A-Z]?[a-z_-]{1,10}|[a-z]{1,15}\.[a-z]{1,15}|oauth2|x-access-token|gitlab-ci-token)$/;

function inUrl(text: string, at: number): Span[] | null {
  const word = stickyAt(WORD_BEFORE, text, at)?.[1] ?? "";
  const slashes = word.lastIndexOf("://");
  const [, user, password] = (slashes >= 0 && USER_AND_PASSWORD.exec(word.slice(slashes + 3))) || [];
  if (user === undefined) return null;
  if (password && password !== "x-oauth-basic") {
    const isPath = password.includes("/") && (user.includes("@") || !stickyAt(HOST, text, at));
    return isPath || PAST_THE_HOST.test(password) ? null : secretIn(text, at - password.length, at);
  }
  const end = password === undefined ? at : at - password.length - 1;
  const isToken = TAKES_TOKEN.test(word.slice(0, slashes)) && !USER_NAME.test(user) && !/[?#@]/.test(user);
  return isToken ? secretIn(text, end - user.length, end) : [];
}

const HOST = /@(\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]{2,45}\]|[a-z][\w.-]{0,200}[a-z\d])(:\d{2,5}\b)?/iy;
const LOGIN_BEFORE = /(?<=([\w.+-]{1,100}):([\w!#$%^&*+~?.@-]{2,200}={0,2}))/y;
/** After an `@`, these name a version, a symbol's table or an object's address. */
const NO_HOST = /^(?:v\d+(?:\.\d.*)?|main|master|latest|HEAD|plt|got|[A-Z]+_[\d.]+|(?=.*\d)[\da-f]{6,})$/;
/** Before a colon, these say what the address or package after it is. They are no users. */
const LABEL =
  /(?:^|[_.-])(?:mailto|e?mail|sips?|xmpp|acct|from|to|b?cc|by|author|contact|owner|maintainer|group|serviceaccount|ssh|scp|host|target|remote|npm|jsr|[pt]id|debug|info|warn(?:ing)?|error)$/i;
/** A C++ scope, the logger of a Python log line, or the host of a git remote. */
const NO_LOGIN_AFTER = /(?<=::|(?:DEBUG|INFO|WARNING|ERROR|CRITICAL):|\bgit@)/y;
const TAG_OR_NUMBER = /^(?:v?\d+\.\d.*|latest|\d{1,3}Z?)$/;
/** So short a pattern turns up by chance in an image or a trace, which masking would ruin. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary data from text
const BINARY = /[\x01-\x06\x0e-\x1a\x1c-\x1f]/;

/** `user:password@host`. Much else has that shape, so each part must be what it seems. */
function withoutScheme(text: string, at: number): Span[] {
  const [, host, port] = stickyAt(HOST, text, at) ?? [];
  if (!host || (!port && NO_HOST.test(host))) return [];
  const [, word, password] = stickyAt(LOGIN_BEFORE, text, at) ?? [];
  if (!word || !password) return [];
  const colon = at - password.length - 1;
  const start = pastEscape(text, colon - word.length);
  const user = text.slice(start, colon);
  const isUser = /^[a-z_]/i.test(user) && !LABEL.test(user) && !stickyAt(NO_LOGIN_AFTER, text, start);
  const isPassword = !TAG_OR_NUMBER.test(password) && (Boolean(port) || !/^\d{1,5}$/.test(password));
  const isText = !BINARY.test(text.slice(Math.max(0, start - 64), at + 64));
  return isUser && isPassword && isText ? secretIn(text, colon + 1, at) : [];
}

export const addresses: Rule = {
  // An e-mail address, with no colon or escape before it, is passed over.
  trigger: /@(?!@)(?<=[:\\%][^\s"]{0,600})/y,
  openings: ["@"],
  find: (text, { index }) => (stickyAt(DIGEST, text, index) ? [] : (inUrl(text, index) ?? withoutScheme(text, index))),
};

/** Finds nothing itself, but has the string around an escaped `@` unescaped. */
export const escapedAddresses: Rule = {
  trigger: /%(?:25)?40|\\u0040/y,
  openings: ["%40", "%25", "\\u0"],
  find: () => [],
};
