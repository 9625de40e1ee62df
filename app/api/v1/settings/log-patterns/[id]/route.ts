import { route } from "@/lib/http/route";
import { removeFromList } from "@/lib/services/settings";

export const DELETE = route({ summary: "Remove a log pattern", role: "admin" }, ({ param, user }) =>
  removeFromList("logPatterns", param("id"), user),
);
