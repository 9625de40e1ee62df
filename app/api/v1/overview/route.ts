import { overviewSchema } from "@/lib/domain/views";
import { route } from "@/lib/http/route";
import { overview } from "@/lib/services/charts/overview";

export const GET = route(
  { summary: "Each hardware's latest build, and what needs attention", role: "read", response: overviewSchema },
  () => overview(),
);
