import { settingsSchema } from "@/lib/domain/settings";
import { route } from "@/lib/http/route";
import { getSettings } from "@/lib/services/settings";

export const GET = route(
  { summary: "Aliases, gate rules, log patterns and hardware facts", role: "read", response: settingsSchema },
  () => getSettings(),
);
