import { gridQuerySchema, gridSchema } from "@/lib/domain/hardware/frontier";
import { route } from "@/lib/http/route";
import { gridView } from "@/lib/services/hardware/hardware";

export const GET = route(
  {
    summary: "Which models and concurrencies have run on which hardware",
    role: "read",
    query: gridQuerySchema,
    response: gridSchema,
  },
  ({ query }) => gridView(query),
);
