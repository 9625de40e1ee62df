import { finishQuerySchema } from "@/lib/domain/live/updates";
import { postAnswerSchema } from "@/lib/domain/runs/run";
import { answerToPost } from "@/lib/http/answers";
import { receiverOf } from "@/lib/http/receive";
import { route } from "@/lib/http/route";
import { finishLiveRun } from "@/lib/services/live/finish";

export const POST = route(
  {
    summary: "Make a live run an ordinary upload, with its fields and the files that were not followed",
    role: "upload",
    query: finishQuerySchema,
    accepts: "upload",
    response: postAnswerSchema,
    status: 201,
    alsoAnswers: { 200: "It was stored before" },
  },
  async ({ param, query, request, user, origin }) =>
    answerToPost(await finishLiveRun(param("id"), query, receiverOf(request), user), origin),
);
