import { hardwareFactsSchema, hardwareSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { removeHardware, setHardware } from "@/lib/services/settings/hardware";

export const PUT = route(
  { summary: "Set a hardware's facts and price", role: "admin", body: hardwareFactsSchema, response: hardwareSchema },
  ({ param, body, user }) => setHardware(param("name"), body, user),
);

export const DELETE = route({ summary: "Forget a hardware's facts and price", role: "admin" }, ({ param, user }) =>
  removeHardware(param("name"), user),
);
