import { signOffSchema } from "@/lib/domain/release/sign-off";
import { route } from "@/lib/http/route";
import { getSignOff } from "@/lib/services/release/sign-offs";

export const GET = route(
  { summary: "A sign-off, with the comparison as it stood", role: "read", response: signOffSchema },
  ({ param }) => getSignOff(param("id")),
);
