/** Each role can do all that the ones before it can. */
export const ROLES = ["read", "upload", "review", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** What Settings can give a person. `none` shuts them out, whatever the provider says. */
export const ASSIGNED_ROLES = ["none", ...ROLES] as const;
export type AssignedRole = (typeof ASSIGNED_ROLES)[number];

export function isRole(text: string | undefined): text is Role {
  return ROLES.some((role) => role === text);
}

export function hasRole(user: { role: Role } | null | undefined, needed: Role): boolean {
  return Boolean(user && ROLES.indexOf(user.role) >= ROLES.indexOf(needed));
}
