import { newPlannedTestsSchema, plannedTestsSchema } from "@/lib/domain/release/plans";
import { route } from "@/lib/http/route";
import { plannedTestsOf } from "@/lib/services/release/builds";
import { addPlannedTests } from "@/lib/services/release/plans";

export const GET = route(
  { summary: "What a build's jobs planned to run", role: "read", response: plannedTestsSchema },
  ({ param }) => plannedTestsOf(param("name")),
);

export const POST = route(
  {
    summary: "Add to what a build must run",
    role: "upload",
    body: newPlannedTestsSchema,
    response: plannedTestsSchema,
    status: 201,
  },
  ({ param, body }) => addPlannedTests(param("name"), body),
);
