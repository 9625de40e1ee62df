import { z } from "zod";
import { queryUntil } from "@/lib/domain/api/queries";
import { shortText } from "@/lib/domain/runs/fields";
import { ROLES } from "./roles";

export const userSchema = z.object({ name: z.string(), role: z.enum(ROLES) });
export type User = z.infer<typeof userSchema>;

const expiry = queryUntil
  .refine((time) => Date.parse(time) > Date.now(), "must be in the future")
  .nullable()
  .describe("A time, or a date whose whole day is included. With null it never expires.");

export const newTokenSchema = z.strictObject({
  name: shortText,
  role: z.enum(ROLES, `must be one of ${ROLES.join(", ")}`),
  expiresAt: expiry.optional(),
});
export type NewToken = z.infer<typeof newTokenSchema>;
export const tokenChangeSchema = z.strictObject({ expiresAt: expiry });

/** The command also reads this from a board of the first release, which sends none of these. */
const addedLater = z.string().nullable().default(null);

export const tokenSchema = userSchema.extend({
  id: z.string(),
  createdAt: z.string(),
  revokedAt: z.string().nullable(),
  expiresAt: addedLater,
  lastUsedAt: addedLater.describe("To within a minute"),
  lastAdminWarning: addedLater.describe("On the only admin token that works: what would be left without it"),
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
