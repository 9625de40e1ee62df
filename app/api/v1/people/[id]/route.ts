import { personChangeSchema, personSchema } from "@/lib/domain/access/people";
import { route } from "@/lib/http/route";
import { assignRole, removePerson } from "@/lib/services/access/people";

export const PATCH = route(
  { summary: "Set a person's role", role: "admin", body: personChangeSchema, response: personSchema },
  ({ param, body, user }) => assignRole(param("id"), body.role, user),
);

export const DELETE = route(
  { summary: "Forget a person, with their role and sessions", role: "admin" },
  ({ param, user }) => removePerson(param("id"), user),
);
