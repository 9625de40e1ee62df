import { tokenSchema } from "@/lib/domain/access";
import { route } from "@/lib/http/route";
import { revokeToken } from "@/lib/services/tokens";

export const DELETE = route({ summary: "Revoke a token", role: "admin", response: tokenSchema }, ({ param, user }) =>
  revokeToken(param("id"), user),
);
