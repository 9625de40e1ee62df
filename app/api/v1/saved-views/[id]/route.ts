import { savedViewSchema } from "@/lib/domain/explore/saved-views";
import { route } from "@/lib/http/route";
import { deleteSavedView, getSavedView } from "@/lib/services/explore/saved-views";

export const GET = route({ summary: "A saved view", role: "read", response: savedViewSchema }, ({ param }) =>
  getSavedView(param("id")),
);

export const DELETE = route({ summary: "Delete a saved view", role: "review" }, ({ param, user }) =>
  deleteSavedView(param("id"), user),
);
