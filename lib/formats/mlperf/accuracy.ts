import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { Score } from "@/lib/domain/runs/run";
import type { DocumentFormat } from "@/lib/formats/format";
import { printedNumber } from "@/lib/formats/text/numbers";
import { fieldsOfPlace, isAudit, placeOf } from "./submission";

/** The reference scripts of the language models print a Python dict, with these on a scale of 0 to 100. */
const SCORE =
  /['"](rouge(?:1|2|L|Lsum)|exact_match|f1|gsm8k|mbxp)['"]: *(?:np\.float\d+\()?['"]?(\d+(?:\.\d+)?)['"]?\)?(?= *[,}])/g;
const SAMPLES = /['"](?:gen_num|num-samples)['"]: *(\d+) *[,}]/;

export const mlperfAccuracy: DocumentFormat = {
  name: "mlperf-accuracy",
  detect: ({ head, path, bytes }) =>
    /(?:^|\/)accuracy\/(?:\w+_)?accuracy\.txt$/.test(path) ||
    (bytes < 4096 && /^\s*Results\s+\{'(?:rouge1|exact_match)'.*'(?:gen_num|num-samples)'/.test(head)),
  async read(source) {
    if (isAudit(source.path)) return {};
    const text = await source.text();
    const samples = printedNumber(SAMPLES.exec(text)?.[1]) ?? null;
    const printed = new Map([...text.matchAll(SCORE)].map(([, metric = "", percent]) => [metric, Number(percent)]));
    const scores = [...printed].map(
      ([metric, percent]): Score => ({
        task: "mlperf",
        filter: null,
        metric,
        value: Number((percent / 100).toPrecision(12)),
        stderr: null,
        // Mixtral's count is of three data sets together.
        samples: printed.has("mbxp") ? null : samples,
      }),
    );
    if (scores.length === 0) return null;
    const { model, hardware } = fieldsOfPlace(placeOf(source.path), "");
    return { scoreSets: [{ source: "results", fields: plausibleFields({ model, hardware }), scores }] };
  },
};
