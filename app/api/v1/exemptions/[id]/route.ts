import { route } from "@/lib/http/route";
import { withdrawExemption } from "@/lib/services/release/exemptions";

export const DELETE = route(
  { summary: "Ask for a retired case or a skipped test again", role: "review" },
  ({ param, user }) => withdrawExemption(param("id"), user),
);
