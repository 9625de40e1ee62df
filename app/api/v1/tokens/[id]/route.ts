import { tokenChangeSchema, tokenSchema } from "@/lib/domain/access/tokens";
import { route } from "@/lib/http/route";
import { revokeToken, setTokenExpiry } from "@/lib/services/access/tokens";

export const PATCH = route(
  { summary: "Set when a token expires", role: "admin", body: tokenChangeSchema, response: tokenSchema },
  ({ param, body, user }) => setTokenExpiry(param("id"), body.expiresAt, user),
);

export const DELETE = route({ summary: "Revoke a token", role: "admin", response: tokenSchema }, ({ param, user }) =>
  revokeToken(param("id"), user),
);
