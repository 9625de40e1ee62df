import { z } from "zod";
import { route } from "@/lib/http/route";
import { health } from "@/lib/services/overview/board";

export const GET = route(
  {
    summary: "Whether the board, its database and its folders are usable",
    role: "open",
    response: z.object({ status: z.literal("ok") }),
  },
  () => health(),
);
