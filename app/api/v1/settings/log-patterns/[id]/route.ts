import { route } from "@/lib/http/route";
import { removeLogPattern } from "@/lib/services/settings/settings";

export const DELETE = route({ summary: "Remove a log pattern", role: "admin" }, ({ param, user }) =>
  removeLogPattern(param("id"), user),
);
