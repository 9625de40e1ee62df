import { previewSchema } from "@/lib/domain/runs/run";
import { receiverOf } from "@/lib/http/receive";
import { route } from "@/lib/http/route";
import { preview } from "@/lib/services/ingest/ingest";

export const POST = route(
  {
    summary: "See what a post would give, storing nothing",
    role: "upload",
    accepts: "upload",
    response: previewSchema,
  },
  ({ request }) => preview(receiverOf(request)),
);
