import { z } from "zod";
import { shortText } from "@/lib/domain/runs/fields";
import { ROLES } from "./roles";

const userSchema = z.object({ name: z.string(), role: z.enum(ROLES) });
export type User = z.infer<typeof userSchema>;

export const sessionSchema = z.object({ user: userSchema.nullable(), readsOpen: z.boolean() });
export type Session = z.infer<typeof sessionSchema>;

export const newTokenSchema = z.strictObject({
  name: shortText,
  role: z.enum(ROLES, `must be one of ${ROLES.join(", ")}`),
});
export const tokenSchema = userSchema.extend({
  id: z.string(),
  createdAt: z.string(),
  revokedAt: z.string().nullable(),
});
export type Token = z.infer<typeof tokenSchema>;
export const createdTokenSchema = tokenSchema.extend({
  token: z.string().describe("Shown once. Only its hash is stored."),
});
export type CreatedToken = z.infer<typeof createdTokenSchema>;

export const auditEventSchema = z.object({
  id: z.number(),
  at: z.string(),
  by: z.string(),
  action: z.string(),
  subject: z.string(),
  detail: z.string(),
});
export type AuditEvent = z.infer<typeof auditEventSchema>;
