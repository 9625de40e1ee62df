import { browserOf } from "@/lib/http/auth";
import { route } from "@/lib/http/route";
import { revokeSession } from "@/lib/services/access/sessions";

export const DELETE = route({ summary: "Revoke a browser's session", role: "admin" }, ({ param, request, user }) =>
  revokeSession(param("id"), browserOf(request), user),
);
