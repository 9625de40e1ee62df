/** The OpenID provider, as the environment describes it. */
import { Problem } from "@/lib/util/problem";
import { isRole, ROLES, type Role } from "./roles";

export interface Provider {
  issuer: string;
  /** On the button that leads to it. */
  name: string;
  clientId: string;
  /** Null for a public client, which PKCE alone protects. */
  clientSecret: string | null;
  clientAuth: "basic" | "post";
  scopes: string;
  nameClaim: string | null;
  /** Null where roles come from Settings alone. */
  roleClaim: string | null;
  roleOfGroup: Map<string, Role>;
  defaultRole: Role | null;
}

type Environment = Partial<Record<string, string>>;

const PREFIX = "STRESSBOARD_OIDC_";
const VARIABLES = [
  "ISSUER",
  "CLIENT_ID",
  "CLIENT_SECRET",
  "CLIENT_AUTH",
  "NAME",
  "SCOPES",
  "NAME_CLAIM",
  "ROLE_CLAIM",
  "ROLES",
  "DEFAULT_ROLE",
] as const;
type Variable = (typeof VARIABLES)[number];

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/;
const COMMA_AFTER_ROLE = new RegExp(`=\\s*(?:${ROLES.join("|")})\\s*,`);

function refuse(variable: string, why: string): never {
  throw new Problem(422, `${PREFIX}${variable} ${why}.`);
}

function issuerOf(given: string): URL {
  const url = URL.canParse(given) ? new URL(given) : null;
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.test(url.hostname))))
    refuse("ISSUER", "must be an https address, or an http one on loopback");
  if (url.username || url.password || url.search || url.hash || url.pathname.includes("/.well-known/"))
    refuse("ISSUER", "must be the issuer alone, with no /.well-known part, query or password");
  return url;
}

/** Semicolons part the pairs, since a directory's name for a group has commas and equals signs of its own. */
function roleMapOf(given: string): Map<string, Role> {
  const pairs = given.split(";").filter((pair) => pair.trim());
  return new Map(
    pairs.map((pair) => {
      const [, group, role] = /^\s*(\S.*?)\s*=\s*(\w+)\s*$/.exec(pair) ?? [];
      if (!group || !isRole(role) || COMMA_AFTER_ROLE.test(pair))
        refuse(
          "ROLES",
          `must be like "board-admins=admin;release-qa=review", with the roles ${ROLES.join(", ")}, but has "${pair.trim()}"`,
        );
      return [group, role];
    }),
  );
}

/** Null where there is none. Nothing is asked of the provider here, so one that is down cannot stop a start. */
export function configuredProvider(env: Environment = process.env): Provider | null {
  const given = (name: Variable): string | null => env[PREFIX + name]?.trim() || null;
  const set = Object.keys(env).flatMap((name) =>
    name.startsWith(PREFIX) && env[name]?.trim() ? name.slice(PREFIX.length) : [],
  );
  if (set.length === 0) return null;
  for (const name of set)
    if (!VARIABLES.some((known) => known === name))
      refuse(name, `is not a setting. After ${PREFIX} come ${VARIABLES.join(", ")}`);
  const required = (name: Variable): string => given(name) ?? refuse(name, `must be set, since ${PREFIX}${set[0]} is`);

  const [issuer, roles, defaultRole] = [issuerOf(required("ISSUER")), given("ROLES"), given("DEFAULT_ROLE")];
  const [clientAuth, scopes] = [given("CLIENT_AUTH") ?? "basic", given("SCOPES") ?? "profile email"];
  if (clientAuth !== "basic" && clientAuth !== "post")
    refuse("CLIENT_AUTH", `must be basic or post, but is "${clientAuth}"`);
  if (defaultRole !== null && !isRole(defaultRole))
    refuse("DEFAULT_ROLE", `must be one of ${ROLES.join(", ")}, but is "${defaultRole}"`);
  return {
    issuer: issuer.href,
    name: given("NAME") ?? issuer.hostname,
    clientId: required("CLIENT_ID"),
    clientSecret: given("CLIENT_SECRET"),
    clientAuth,
    scopes: [...new Set(["openid", ...scopes.split(/[\s,]+/).filter(Boolean)])].join(" "),
    nameClaim: given("NAME_CLAIM"),
    // No claim is read unasked, or a group that happens to be called "admin" would make admins.
    roleClaim: given("ROLE_CLAIM") ?? (roles ? "groups" : null),
    roleOfGroup: roles ? roleMapOf(roles) : new Map(ROLES.map((role) => [role, role])),
    defaultRole,
  };
}
