import { z } from "zod";
import { listOf, runQuerySchema } from "@/lib/domain/queries";
import { runRowSchema } from "@/lib/domain/run";
import { route } from "@/lib/http/route";
import { listRunRows } from "@/lib/services/runs";

export const GET = route(
  {
    summary: "List runs in brief, with a count",
    role: "read",
    query: runQuerySchema,
    response: listOf(runRowSchema).extend({ total: z.number(), more: z.boolean() }),
  },
  ({ query }) => listRunRows(query),
);
