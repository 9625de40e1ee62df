import { bisectionSchema } from "@/lib/domain/bisect/bisection";
import { route } from "@/lib/http/route";
import { bisection } from "@/lib/services/bisect/bisection";

export const GET = route(
  {
    summary: "Judge the runs that narrow a regression, named by its id or its first bad build",
    role: "read",
    response: bisectionSchema,
  },
  ({ param }) => bisection(param("id")),
);
