/** Each role can do all that the ones before it can. */
export const ROLES = ["read", "upload", "review", "admin"] as const;
export type Role = (typeof ROLES)[number];

export function hasRole(user: { role: Role } | null | undefined, needed: Role): boolean {
  return Boolean(user && ROLES.indexOf(user.role) >= ROLES.indexOf(needed));
}
