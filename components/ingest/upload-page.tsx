"use client";

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { isEqual, sumBy, uniq } from "es-toolkit";
import { Download, Info } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorLine, type Values, valuesOf } from "@/components/ui/form";
import { Card, PageHeader } from "@/components/ui/page";
import { SignInForm } from "@/components/ui/sign-in";
import { Notice } from "@/components/ui/status";
import { noteDeparture } from "@/lib/client/address";
import { ApiError } from "@/lib/client/api";
import { studyLink } from "@/lib/client/links";
import { fieldsToSave, runJsonFor, topFolder } from "@/lib/client/run-json";
import { saveFile } from "@/lib/client/save-file";
import { useHadRole } from "@/lib/client/session";
import type { ChosenFile } from "@/lib/client/upload";
import { type Upload, useUpload } from "@/lib/client/use-upload";
import { templateOf } from "@/lib/domain/ingest/path-template";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { countBy } from "@/lib/util/collections";
import { formatBytes, plural } from "@/lib/util/display";
import { DropZone } from "./drop-zone";
import { FoundFiles } from "./found-files";
import { FoundRuns, Warnings } from "./found-runs";
import { PathNaming } from "./path-naming";
import { TableMappings } from "./table-mapping";
import { UploadFields } from "./upload-fields";

const sizeOf = (files: ChosenFile[]): string => formatBytes(sumBy(files, ({ file }) => file.size));

function Progress({ fraction }: { fraction: number }): ReactNode {
  return (
    <label className="flex basis-full items-center gap-3 text-muted">
      <progress
        value={fraction}
        className="h-1.5 flex-1 overflow-hidden rounded-full [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
      />
      <span className="w-28 tabular-nums">{fraction < 1 ? `Sending, ${Math.floor(fraction * 100)}%` : "Reading…"}</span>
    </label>
  );
}

function studyOf(runs: JudgedRun[]): string | null {
  const [study = null, ...others] = uniq(runs.map((run) => run.study));
  return others.length === 0 ? study : null;
}

function headline({ files, large, preview, reading }: Upload): string {
  if (files.length === 0) return "Add a results folder as the test left it";
  if (reading && !preview) return `Reading ${plural(files.length, "file")}…`;
  const runs = large.length === 0 ? (preview?.runs ?? []) : [];
  const { fail, invalid } = countBy(runs, VERDICTS, ({ verdict }) => verdict);
  const wrong = [fail > 0 && `${fail} failed`, invalid > 0 && `${invalid} invalid`].filter(Boolean).join(" and ");
  const found = runs.length > 0 ? `${plural(runs.length, "run")} found` : plural(files.length, "file");
  return `${found} in ${sizeOf(files)}${wrong && `, ${wrong}`}. Nothing is stored yet`;
}

interface SendBarProps {
  upload: Upload;
  /** The id of the form that its field and its button belong to. */
  form: string;
  error: Error | null;
  onSave(): void;
  onStartOver(): void;
}

function SendBar({
  upload: { files, preview, post, choose, progress },
  form,
  error,
  onSave,
  onStartOver,
}: SendBarProps): ReactNode {
  const id = useId();
  return (
    <div className="sticky bottom-2 z-10 flex flex-wrap items-center gap-x-3 gap-y-2 rounded-lg border bg-surface px-4 py-3 shadow-lg">
      {post.isPending && <Progress fraction={progress} />}
      {error && (
        <div className="max-h-32 basis-full overflow-y-auto">
          <ErrorLine error={error} />
        </div>
      )}
      <label htmlFor={id} className="font-medium">
        Study
      </label>
      <input
        id={id}
        form={form}
        name="study"
        list={`${id}-names`}
        aria-describedby={`${id}-hint`}
        placeholder={studyOf(preview?.runs ?? []) ?? "A name, for one-off work"}
        className="control min-w-0 flex-1 sm:w-52 sm:flex-none"
      />
      <datalist id={`${id}-names`}>{topFolder(files) && <option value={topFolder(files)} />}</datalist>
      <p id={`${id}-hint`} className="min-w-0 flex-1 basis-40 text-muted text-xs max-md:sr-only">
        A study has its own page and chart, and stays out of builds and alarms.
      </p>
      <div className="ml-auto flex items-center gap-2 max-sm:basis-full max-sm:justify-between">
        <Button look="quiet" onClick={onStartOver} disabled={post.isPending}>
          Start over
        </Button>
        <Button
          icon={Download}
          title="Put it in the folder, and stressboard push gives these runs too"
          aria-label="Download run.json"
          onClick={onSave}
        >
          run.json
        </Button>
        <Button
          type="submit"
          form={form}
          look="primary"
          className="min-w-20"
          disabled={post.isPending || choose.isPending}
        >
          Send
        </Button>
      </div>
    </div>
  );
}

function Uploader({ onStartOver }: { onStartOver(): void }): ReactNode {
  const [formId, form, router] = [useId(), useRef<HTMLFormElement>(null), useRouter()];
  const [typed, setTyped] = useState<Values>({});
  const [pathPattern, setPathPattern] = useState("");
  const withPattern = (values: Values): Values => (pathPattern ? { ...values, pathPattern } : values);
  const readForm = (): Values => (form.current ? valuesOf(form.current) : {});
  const upload = useUpload(withPattern(typed));
  const { files, large, preview, mappings, choose, post, reading } = upload;
  const save = useMutation({
    async mutationFn() {
      const { file } = await runJsonFor(
        files,
        mappings,
        fieldsToSave(files, withPattern(readForm()), preview?.runs ?? []),
      );
      saveFile(file.name, file);
    },
  });

  function noteFields(): void {
    if (!isEqual(typed, readForm())) setTyped(readForm());
  }
  function send(): void {
    post.mutate(withPattern(readForm()), {
      onSuccess({ runs }) {
        const study = studyOf(runs);
        if (!study) return;
        noteDeparture(studyLink(study));
        router.push(studyLink(study));
      },
    });
  }

  if (post.data) {
    return (
      <>
        <PageHeader
          title="Upload"
          answer={`${plural(post.data.runs.length, "run is", "runs are")} stored`}
          actions={<Button onClick={onStartOver}>Upload more</Button>}
        />
        <FoundRuns runs={post.data.runs} />
        <Warnings warnings={post.data.warnings} />
        <FoundFiles files={post.data.files} />
      </>
    );
  }
  const { runs = [], tables = [], refusal = null } = preview ?? {};
  const template = templateOf(runs.flatMap(({ source }) => source ?? []));
  const pathsDiffer = template.names.flat().some(({ values }) => values.length > 1);
  // The small files alone may hold no result, which says nothing of the whole. And a table asks its own questions.
  const foundNothing = refusal instanceof ApiError && refusal.status === 422 && Boolean(preview?.files.length);
  const excusable = foundNothing && (large.length > 0 || tables.some(({ state }) => state === "unread"));
  return (
    <>
      <PageHeader
        title="Upload"
        answer={headline(upload)}
        detail={
          files.length === 0 &&
          "Load tools' output, evaluations, server logs, JUnit reports and your own CSV tables are recognised by content. Secrets are masked, and inputs.json is left out."
        }
      />
      <DropZone compact={files.length > 0} onChoose={choose.mutate} />
      <ErrorLine error={choose.error} />
      {files.length > 0 && (
        <>
          {large.length > 0 && (
            <Notice tone="neutral" icon={Info}>
              {plural(large.length, "large file is", "large files are")} not previewed ({sizeOf(large)}), so as to be
              sent only once. Verdicts, and any further runs, come after Send.
            </Notice>
          )}
          <TableMappings tables={tables} mappings={mappings} hasRuns={runs.length > 0} onChange={upload.map} />
          {(pathsDiffer || pathPattern) && (
            <PathNaming template={template} pattern={pathPattern} onPattern={setPathPattern} />
          )}
          {runs.length > 0 && (
            <div
              aria-busy={reading}
              className={clsx("flex flex-col gap-4 transition-opacity delay-150", reading && "opacity-60")}
            >
              {large.length === 0 && <Warnings warnings={preview?.warnings ?? []} />}
              <FoundRuns runs={runs} partial={large.length > 0} />
            </div>
          )}
          {/* biome-ignore lint/a11y: it only hears a field being left or a limit being removed, to preview again */}
          <div className="contents" onBlur={noteFields} onClick={() => setTimeout(noteFields)}>
            <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_26rem]">
              <FoundFiles
                files={preview?.files ?? []}
                chosen={preview || !reading ? files : []}
                onRemove={upload.remove}
              />
              <form
                id={formId}
                ref={form}
                onSubmit={(event) => {
                  event.preventDefault();
                  send();
                }}
              >
                <UploadFields runs={runs} />
              </form>
            </div>
            <SendBar
              upload={upload}
              form={formId}
              error={post.error ?? save.error ?? (excusable ? null : refusal)}
              onSave={() => save.mutate()}
              onStartOver={onStartOver}
            />
          </div>
        </>
      )}
    </>
  );
}

export function UploadPage(): ReactNode {
  const [attempt, setAttempt] = useState(0);
  return useHadRole("upload") ? (
    <Uploader key={attempt} onStartOver={() => setAttempt(attempt + 1)} />
  ) : (
    <>
      <PageHeader title="Upload" answer="Sign in to upload results" />
      <Card className="max-w-md">
        <SignInForm needs="upload" />
      </Card>
    </>
  );
}
