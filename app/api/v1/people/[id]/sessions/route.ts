import { route } from "@/lib/http/route";
import { signOutEverywhere } from "@/lib/services/access/people";

export const DELETE = route({ summary: "Sign a person out of every browser", role: "admin" }, ({ param, user }) =>
  signOutEverywhere(param("id"), user),
);
