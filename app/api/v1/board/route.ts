import { boardSchema } from "@/lib/domain/views";
import { route } from "@/lib/http/route";
import { describeBoard } from "@/lib/services/board";

export const GET = route(
  { summary: "Whether the board has runs, and on which hardware", role: "read", response: boardSchema },
  () => describeBoard(),
);
