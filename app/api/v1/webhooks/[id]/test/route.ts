import { route } from "@/lib/http/route";
import { testWebhook } from "@/lib/services/webhooks/webhooks";

export const POST = route({ summary: "Queue a test message", role: "admin" }, ({ param }) => testWebhook(param("id")));
