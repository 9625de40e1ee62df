import type { LoadDetails } from "@/lib/domain/ingest/evidence";
import type { DocumentFormat } from "@/lib/formats/format";
import { entriesAt, hasKeys, listAt, parseObject, textAt } from "@/lib/formats/text/json";
import { folderOf } from "@/lib/util/paths";
import { clip } from "@/lib/util/text";

/** The tool's check of its own reports. A check that crashed says nothing of them. */
function verdictOn(of: string, findings: unknown): LoadDetails[] {
  const error = listAt(findings, "errors").find((each) => !textAt(each, "check")?.endsWith(".internal"));
  const reason = clip(textAt(error, "message") ?? "it gives no reason", 300);
  return error
    ? [{ tool: "inference-perf", of, incomplete: `inference-perf found its own report wrong: ${reason}` }]
    : [];
}

export const inferencePerfValidation: DocumentFormat = {
  name: "inference-perf-validation",
  detect: ({ head }) => hasKeys(head, "global", "warnings", "errors", "reports", "\\w+_lifecycle_metrics\\.json"),
  async read(source) {
    const validation = parseObject(await source.text());
    const prefix = source.path.replace(/validation\.json$/, "");
    return {
      loadDetails: [
        ...verdictOn(folderOf(source.path), validation.global),
        ...entriesAt(validation, "reports").flatMap(([name, findings]) => verdictOn(prefix + name, findings)),
      ],
    };
  },
};
