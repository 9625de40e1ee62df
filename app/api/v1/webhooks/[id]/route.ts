import { route } from "@/lib/http/route";
import { removeWebhook } from "@/lib/services/webhooks/webhooks";

export const DELETE = route({ summary: "Remove a webhook", role: "admin" }, ({ param, user }) =>
  removeWebhook(param("id"), user),
);
