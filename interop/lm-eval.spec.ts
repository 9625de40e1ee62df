import fs from "node:fs";
import path from "node:path";
import { expect, test } from "../e2e/support/test";
import { ENVIRONMENTS, runIn, TOKENIZER, tagsOf } from "./environments.mjs";
import { expectNeverStored, filesNamed, postFolder, resultsFolder } from "./results";
import { startStub } from "./stub";

const SECRET = "interop-secret-52c0de";

/** Of the first seven questions, three are answered in the strict form, two loosely and two wrongly. */
function reply(prompt: string) {
  const [a, b] = prompt.match(/\d+/g).map(Number);
  return a <= 3 ? `#### ${a + b}` : a <= 5 ? `It is ${a + b}.` : "#### 0";
}

for (const environment of ENVIRONMENTS) {
  test(
    `${environment} lm-eval: a limited evaluation, saved and printed`,
    { tag: tagsOf(environment) },
    async ({ api }, testInfo) => {
      const folder = resultsFolder(testInfo);
      fs.cpSync(path.join(import.meta.dirname, "fixtures"), path.join(folder, "task"), { recursive: true });
      const stub = await startStub({ reply });
      const model = `model=stub/Interop-1B,base_url=${stub.url}/v1/completions,tokenizer=${TOKENIZER},tokenized_requests=False,api_key=${SECRET}`;
      const flags = `--model local-completions --model_args ${model} --tasks sums --include_path task --limit 7 --output_path eval --log_samples`;
      const { code, output } = await runIn(environment, "lm_eval", flags.split(" "), folder);
      stub.stop();
      expect([code, stub.fates.length], output).toEqual([0, 7]);
      fs.writeFileSync(path.join(folder, "lm_eval.log"), output);

      const { runs, warnings } = await postFolder(api, folder, { accuracyThreshold: 0.7 });
      const own = JSON.parse(filesNamed(folder, /results_.*\.json$/)[0]).results.sums;
      const scores = Object.entries({ "strict-match": 3 / 7, "flexible-extract": 5 / 7 }).map(([filter, value]) => ({
        task: "sums",
        filter,
        metric: "exact_match",
        value: expect.closeTo(value, 12),
        stderr: own[`exact_match_stderr,${filter}`],
        samples: 7,
        fullSamples: 8,
        limit: 7,
      }));
      expect(runs).toMatchObject([{ model: "Interop-1B", kind: "accuracy", verdict: "pass", scores }]);
      expect(warnings.join()).toContain("masked");
      await expectNeverStored(api, runs[0], SECRET);

      expect(await api.runs({ nameless: output }, { accuracyThreshold: 0.72 })).toMatchObject([
        { model: "Interop-1B", verdict: "fail", gatedScore: { filter: "flexible-extract", value: 0.7143, limit: 7 } },
      ]);
    },
  );
}
