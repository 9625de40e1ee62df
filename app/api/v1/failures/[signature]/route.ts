import { bugLinkSchema, failureSchema } from "@/lib/domain/failures/failures";
import { route } from "@/lib/http/route";
import { linkBug } from "@/lib/services/failures/failures";

export const PATCH = route(
  { summary: "Link a failure to its bug", role: "review", body: bugLinkSchema, response: failureSchema },
  ({ param, body, user }) => linkBug(param("signature"), body.bug, user),
);
