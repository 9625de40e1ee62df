import { MASK } from "@/lib/domain/secrets";

const SECRET_VARIABLES = [
  "STRESSBOARD_TOKEN",
  "STRESSBOARD_OIDC_CLIENT_SECRET",
  "PGPASSWORD",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "DATABASE_URL",
];
/** A shorter one could be any word or number of the line. */
const SHORTEST = 8;

const known = { token: "", spellings: [] as string[] };

/** As they would stand in a JSON string, and in a path. The demo sets its token after this module is loaded. */
function spellings(): string[] {
  const token = process.env.STRESSBOARD_TOKEN ?? "unset";
  if (known.token === token) return known.spellings;
  const values = SECRET_VARIABLES.map((name) => process.env[name]?.trim() ?? "");
  const forms = values
    .filter((value) => value.length >= SHORTEST)
    .flatMap((value) => [JSON.stringify(value).slice(1, -1), encodeURIComponent(value), encodeURI(value)]);
  return Object.assign(known, { token, spellings: [...new Set(forms)] }).spellings;
}

/** Masks the board's tokens and sessions, and the server's own credentials in a line of JSON, wherever a mistake has put one. */
export function withoutOwnSecrets(line: string): string {
  return spellings().reduce((text, secret) => text.replaceAll(secret, MASK), line.replace(/sb[ts]_[\w-]{20,}/g, MASK));
}
