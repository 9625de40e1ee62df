import { runFailureSchema } from "@/lib/domain/failures/failures";
import { route } from "@/lib/http/route";
import { failureOfRun } from "@/lib/services/failures/failures";

export const GET = route(
  { summary: "Whether a run's failure is new or known", role: "read", response: runFailureSchema },
  ({ param }) => failureOfRun(param("id")),
);
