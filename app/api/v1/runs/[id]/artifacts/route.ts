import { runSchema } from "@/lib/domain/runs/run";
import { withUrl } from "@/lib/http/answers";
import { receiverOf } from "@/lib/http/receive";
import { route } from "@/lib/http/route";
import { addLateFiles } from "@/lib/services/ingest/late-files";

export const POST = route(
  { summary: "Add late files, and judge the run again", role: "upload", accepts: "upload", response: runSchema },
  async ({ param, request, user, origin }) =>
    withUrl(await addLateFiles(param("id"), receiverOf(request), user), origin),
);
