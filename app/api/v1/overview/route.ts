import { overviewSchema } from "@/lib/domain/overview/overview";
import { route } from "@/lib/http/route";
import { overview } from "@/lib/services/overview/overview";

export const GET = route(
  { summary: "Each hardware's latest build, and what needs attention", role: "read", response: overviewSchema },
  () => overview(),
);
