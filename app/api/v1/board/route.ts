import { boardSchema } from "@/lib/domain/overview/overview";
import { route } from "@/lib/http/route";
import { describeBoard } from "@/lib/services/overview/board";

export const GET = route(
  {
    summary: "Whether the board has runs, and on which hardware",
    role: "read",
    skipsSummaries: () => true,
    response: boardSchema,
  },
  () => describeBoard(),
);
