/** From what a provider says of an account to a name and a role on the board. */
import { printable } from "@/lib/util/printable";
import { clip, isRecord, storable } from "@/lib/util/text";
import type { Access } from "./people";
import type { Provider } from "./provider";
import { type AssignedRole, ROLES } from "./roles";

export type Claims = Record<string, unknown> & { sub: string };

export interface Identity {
  subject: string;
  name: string;
  email: string | null;
  emailVerified: boolean;
  groups: string[];
}

const LONGEST_NAME = 90;

/** A name with dots is a path (`realm_access.roles`), unless a claim has that very name (`https://corp.example/roles`). */
function claimAt(claims: unknown, name: string): unknown {
  if (!isRecord(claims)) return undefined;
  if (Object.hasOwn(claims, name)) return claims[name];
  const outer = Object.keys(claims).find((key) => name.startsWith(`${key}.`));
  return outer === undefined ? undefined : claimAt(claims[outer], name.slice(outer.length + 1));
}

/** On one line and with nothing invisible, so that two names that look the same are the same. */
function asName(value: unknown): string | null {
  if (typeof value !== "string") return null;
  const visible = storable(value)
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "");
  return clip(printable(visible).replace(/\s+/g, " ").trim(), LONGEST_NAME) || null;
}

/** Many providers keep these out of the ID token, and give them only when asked for the user's info. */
export function lacksClaims(claims: Claims, { nameClaim, roleClaim }: Provider): boolean {
  return [nameClaim ?? "name", "email", roleClaim].some((name) => name && claimAt(claims, name) === undefined);
}

export function identityOf(claims: Claims, { nameClaim, roleClaim }: Provider): Identity {
  const names = [nameClaim ?? "name", "preferred_username", "email", "sub"].map((name) =>
    asName(claimAt(claims, name)),
  );
  const groups = [roleClaim ? claimAt(claims, roleClaim) : []].flat();
  const email = typeof claims.email === "string" ? storable(claims.email).trim().toLowerCase() : "";
  return {
    subject: claims.sub,
    name: names.find(Boolean) ?? "unnamed",
    email: clip(printable(email), 320) || null,
    // Some providers send it as text.
    emailVerified: email !== "" && (claims.email_verified === true || claims.email_verified === "true"),
    groups: [...new Set(groups.filter((group) => typeof group === "string").map(storable))],
  };
}

/** People can often choose their own name at the provider, and a sign-off must not read as another's. */
export function unsharedName({ name, email, subject }: Identity, taken: string[]): string {
  const others = new Set(taken.map((each) => each.toLowerCase()));
  const marked = `${name} (${asName(email ?? subject)})`;
  for (let count = 0; ; count++) {
    const candidate = [name, marked][count] ?? `${marked} ${count}`;
    if (!others.has(candidate.toLowerCase())) return candidate;
  }
}

/** Settings outranks the claim, and the claim the default. An account of another provider than today's has no role. */
export function accessOf(
  person: { issuer: string | null; assignedRole: AssignedRole | null; groups: string[] },
  provider: Provider | null,
): Access {
  if (!provider || (person.issuer !== null && person.issuer !== provider.issuer)) return { role: null, roleFrom: null };
  if (person.assignedRole)
    return { role: person.assignedRole === "none" ? null : person.assignedRole, roleFrom: "settings" };
  const claimed = provider.roleClaim ? person.groups.map((group) => provider.roleOfGroup.get(group)) : [];
  const role = ROLES.findLast((each) => claimed.includes(each));
  if (role) return { role, roleFrom: "claim" };
  return { role: provider.defaultRole, roleFrom: provider.defaultRole && "default" };
}
