import { tokenSchema } from "@/lib/domain/access/tokens";
import { route } from "@/lib/http/route";
import { revokeToken } from "@/lib/services/access/tokens";

export const DELETE = route({ summary: "Revoke a token", role: "admin", response: tokenSchema }, ({ param, user }) =>
  revokeToken(param("id"), user),
);
