import { z } from "zod";
import { longText } from "@/lib/domain/runs/fields";
import { route } from "@/lib/http/route";
import { dismissEmptySelections } from "@/lib/services/release/plans";

export const DELETE = route(
  {
    summary: "Accept that some of a build's jobs selected no tests",
    role: "review",
    query: z.object({ reason: longText }),
  },
  ({ param, query, user }) => dismissEmptySelections(param("name"), query.reason, user),
);
