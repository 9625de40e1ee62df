import { route } from "@/lib/http/route";
import { removeFromList } from "@/lib/services/settings";

export const DELETE = route({ summary: "Remove a gate rule", role: "admin" }, ({ param, user }) =>
  removeFromList("gateRules", param("id"), user),
);
