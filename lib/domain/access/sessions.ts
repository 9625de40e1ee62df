import { z } from "zod";
import { Problem } from "@/lib/util/problem";
import { userSchema } from "./tokens";

export const sessionSchema = z.object({
  user: userSchema.nullable(),
  readsOpen: z.boolean(),
  provider: z
    .object({ name: z.string(), url: z.string().describe("Where a browser goes to sign in") })
    .nullable()
    .describe("The OpenID provider, if there is one"),
});
export type Session = z.infer<typeof sessionSchema>;

const callerSchema = userSchema.extend({ kind: z.enum(["person", "token"]) });
export type Caller = z.infer<typeof callerSchema>;

export const listedSessionSchema = callerSchema.extend({
  id: z.string(),
  browser: z.string().nullable().describe("As the browser described itself, such as Firefox on Linux"),
  createdAt: z.string(),
  lastUsedAt: z.string().describe("To within a minute"),
  expiresAt: z.string(),
  current: z.boolean().describe("Whether it is the one that asked"),
});
export type ListedSession = z.infer<typeof listedSessionSchema>;

/** A person's is short, because the provider is asked about them only when they sign in. */
const USUAL_HOURS: Record<Caller["kind"], number> = { person: 12, token: 30 * 24 };
/** No browser keeps a cookie for over 400 days. */
const MOST_HOURS = 400 * 24;

export function configuredSessionHours(given = process.env.STRESSBOARD_SESSION_HOURS): Record<Caller["kind"], number> {
  if (!given?.trim()) return USUAL_HOURS;
  const hours = Number(given);
  if (hours > 0 && hours <= MOST_HOURS) return { person: hours, token: hours };
  throw new Problem(
    422,
    `STRESSBOARD_SESSION_HOURS must be a number above 0 and up to ${MOST_HOURS}, but is "${given}".`,
  );
}

/** The first match counts: Edge also calls itself Chrome, Chrome Safari, and Android Linux. */
const BROWSERS = { Edge: /Edg\w*\//, Firefox: /Firefox\/|FxiOS\//, Chrome: /Chrome\/|CriOS\//, Safari: /Safari\// };
const SYSTEMS = {
  Android: /Android/,
  iOS: /iPhone|iPad/,
  Windows: /Windows/,
  macOS: /Mac OS X/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

export function browserInWords(userAgent: string | null): string | null {
  if (!userAgent) return null;
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (signs) => Object.entries(signs).find(([, sign]) => sign.test(userAgent))?.[0],
  );
  return browser ? [browser, system].filter(Boolean).join(" on ") : userAgent.slice(0, 40);
}
