import { listOf } from "@/lib/domain/api/queries";
import { needsNoSummary, runQuerySchema } from "@/lib/domain/runs/filters";
import { postAnswerSchema, runSchema } from "@/lib/domain/runs/run";
import { bulkEditSchema, changedRunsSchema } from "@/lib/domain/runs/selection";
import { answerToPost, runUrl } from "@/lib/http/answers";
import { JsonAnswer } from "@/lib/http/json-answer";
import { receiverOf } from "@/lib/http/receive";
import { route } from "@/lib/http/route";
import { ingest } from "@/lib/services/ingest/ingest";
import { editRuns } from "@/lib/services/runs/edit";
import { listRuns } from "@/lib/services/runs/runs";

export const GET = route(
  {
    summary: "List runs, newest first",
    role: "read",
    skipsSummaries: needsNoSummary,
    query: runQuerySchema,
    response: listOf(runSchema),
  },
  async ({ query, origin }) => {
    const { items, nextCursor } = await listRuns(query, (id) => runUrl(id, origin));
    return new JsonAnswer(`{"items":[${items.join()}],"nextCursor":${JSON.stringify(nextCursor)}}`, 200);
  },
);

export const POST = route(
  {
    summary: "Post results, and get their verdicts",
    role: "upload",
    accepts: "upload",
    response: postAnswerSchema,
    status: 201,
    alsoAnswers: { 200: "The same files and fields came before, and these are their runs" },
  },
  async ({ request, user, origin }) => answerToPost(await ingest(receiverOf(request), user), origin),
);

export const PATCH = route(
  {
    summary: "Edit many runs, and judge them again: all or none",
    role: "review",
    body: bulkEditSchema,
    response: changedRunsSchema,
  },
  ({ body, user }) => editRuns(body.ids, body.fields, user),
);
