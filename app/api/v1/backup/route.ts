import { download } from "@/lib/http/answers";
import { route } from "@/lib/http/route";
import { backUp } from "@/lib/services/backup/backup";
import { formatDate } from "@/lib/util/display";

export const GET = route(
  { summary: "Download a backup of the whole board", role: "admin", produces: ["application/gzip"] },
  async ({ request, user }) =>
    // Nothing would read the answer to a HEAD, and its snapshot would stay open.
    request.method === "HEAD"
      ? new Response(null)
      : download(
          `stressboard-${formatDate(Date.now())}.tar.gz`,
          "application/gzip",
          await backUp(user, request.signal),
        ),
);
