/** A model wrote all of this text, so it is only ever a text node. */
import clsx from "clsx";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Badge } from "@/components/ui/status";
import type { Answer, Questions } from "@/lib/domain/samples/samples";
import { RESULT_LABELS } from "@/lib/domain/samples/words";
import { formatNumber } from "@/lib/util/display";

const TEXT = "whitespace-pre-wrap [overflow-wrap:anywhere]";

/** How much of their start two outputs share, up to a word's end. */
function sharedStart(text: string, other = ""): number {
  let length = 0;
  while (length < text.length && text[length] === other[length]) length++;
  return length === 0 ? 0 : text.lastIndexOf(" ", length - 1) + 1;
}

function Output({ text, other }: { text: string; other?: string }): ReactNode {
  if (text.trim() === "") return <p className="rounded-md bg-raised p-3 text-muted text-xs leading-5">No output</p>;
  const [own, shared] = [text.trim(), sharedStart(text.trim(), other?.trim())];
  return (
    <pre
      tabIndex={0}
      className={clsx(TEXT, "max-h-64 overflow-auto rounded-md bg-raised p-3 font-mono text-xs leading-5")}
    >
      <span className="text-muted">{own.slice(0, shared)}</span>
      {own.slice(shared)}
    </pre>
  );
}

function Choices({ choices }: Pick<Answer, "choices">): ReactNode {
  return (
    <ol className="max-h-64 overflow-auto rounded-md bg-raised px-3 py-2 text-xs leading-5" tabIndex={0}>
      {[...choices.entries()].map(([at, { text, logLikelihood, chosen }]) => (
        <li key={at} className={clsx("flex justify-between gap-4", chosen ? "font-semibold" : "text-muted")}>
          <span className={TEXT}>{text}</span>
          <span className="tabular-nums" title="Log-likelihood">
            {formatNumber(logLikelihood).replace("-", "−")}
          </span>
        </li>
      ))}
    </ol>
  );
}

export function AnswerOf({ name, answer, other }: { name?: string; answer: Answer; other?: Answer }): ReactNode {
  const { result, outputs, extracted, choices } = answer;
  const isRight = result === "right";
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <div className="flex flex-wrap items-center gap-x-2 text-xs">
        {name && <span className="font-medium">{name}</span>}
        <Badge tone={isRight ? "good" : result === "wrong" ? "bad" : "warn"} icon={isRight ? Check : X}>
          {RESULT_LABELS[result]}
        </Badge>
        {extracted && result !== "empty" && result !== "notExtracted" && (
          <span className="min-w-0 truncate text-muted">
            {choices.length > 0 ? "Chose" : "Read as"} <span className="font-mono text-ink">{extracted}</span>
          </span>
        )}
      </div>
      {[...outputs.entries()].map(([at, text]) => (
        <Output key={at} text={text} other={other?.outputs[at]} />
      ))}
      {choices.length > 0 && <Choices choices={choices} />}
    </div>
  );
}

interface QuestionProps {
  of: Omit<Questions["items"][number], "answer">;
  /** In a group's list. */
  namesTask: boolean;
  /** One, or both runs' where they differ. */
  prompts: (string | null)[];
  children: ReactNode;
}

export function Question({
  of: { task, docId, question, target },
  namesTask,
  prompts,
  children,
}: QuestionProps): ReactNode {
  return (
    <li className="flex flex-col gap-2 border-t px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 text-muted text-xs">
        <span>
          {namesTask && `${task} · `}Question {docId}
        </span>
        {prompts.length > 1 && <Badge tone="warn">Prompt differs</Badge>}
      </div>
      <p className={clsx(TEXT, "-mt-1 max-w-4xl", !question && "text-muted")}>
        {question ?? "Its text is not stored. Retention may have dropped the file."}
      </p>
      {target && (
        <p className={clsx(TEXT, "max-w-4xl text-muted text-xs")}>
          Expected <span className="font-mono text-ink">{target}</span>
        </p>
      )}
      <div className="grid gap-3 md:auto-cols-fr md:grid-flow-col">{children}</div>
      {prompts.some(Boolean) && (
        <details>
          <summary className="w-fit text-muted text-xs hover:text-ink">
            {prompts.length > 1 ? "Both prompts" : "Prompt"}
          </summary>
          <div className="mt-2 grid gap-3 md:auto-cols-fr md:grid-flow-col">
            {[...prompts.entries()].map(([at, prompt]) => (
              <Code key={at} wrap>
                {prompt ?? ""}
              </Code>
            ))}
          </div>
        </details>
      )}
    </li>
  );
}
