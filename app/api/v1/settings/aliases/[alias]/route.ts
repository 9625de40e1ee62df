import { route } from "@/lib/http/route";
import { removeAlias } from "@/lib/services/settings/settings";

export const DELETE = route(
  { summary: "Remove an alias, parting the histories again", role: "admin" },
  ({ param, user }) => removeAlias(param("alias"), user),
);
