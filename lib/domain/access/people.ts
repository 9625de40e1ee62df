import { z } from "zod";
import { ASSIGNED_ROLES, ROLES } from "./roles";

const assignedRole = z.enum(ASSIGNED_ROLES, `must be one of ${ASSIGNED_ROLES.join(", ")}`);

const accessSchema = z.object({
  role: z.enum(ROLES).nullable().describe("Null for someone who cannot sign in"),
  roleFrom: z.enum(["settings", "claim", "default"]).nullable(),
});
export type Access = z.infer<typeof accessSchema>;

export const personSchema = accessSchema.extend({
  id: z.string(),
  name: z.string().describe("What their decisions are recorded under. No other person or working token has it."),
  email: z.string().nullable(),
  emailVerified: z.boolean().describe("Whether the provider vouches for the email"),
  groups: z.array(z.string()).describe("The values of the role claim at their last sign-in"),
  assignedRole: assignedRole.nullable(),
  lastSignInAt: z.string().nullable().describe("A refused one counts. Null for someone added who has not come yet."),
});
export type Person = z.infer<typeof personSchema>;

export const newPersonSchema = z.strictObject({
  email: z
    .string("must be text")
    .trim()
    .toLowerCase()
    .max(320)
    .regex(/^[^\s@]+@[^\s@]+$/, "must be an email address"),
  role: assignedRole,
});
export type NewPerson = z.infer<typeof newPersonSchema>;

export const personChangeSchema = z.strictObject({
  role: assignedRole.nullable().describe("`none` shuts them out. With null, the claim or the default decides."),
});
