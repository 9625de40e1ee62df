"use client";

import { useMutation } from "@tanstack/react-query";
import { sumBy, uniq } from "es-toolkit";
import { Info } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { LabelFields, type LabelName } from "@/components/run/label-fields";
import { Button } from "@/components/ui/button";
import { ErrorLine, Field, valuesOf } from "@/components/ui/form";
import { Card, PageHeader } from "@/components/ui/page";
import { SignInForm } from "@/components/ui/sign-in";
import { Notice } from "@/components/ui/status";
import { ApiError, useWrite } from "@/lib/client/api";
import { type Choice, withChoices } from "@/lib/client/chosen-files";
import { useRole } from "@/lib/client/session";
import { type ChosenFile, filesToPreview, sendFiles } from "@/lib/client/upload";
import { isPresent } from "@/lib/util/collections";
import { formatBytes, plural } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";
import { DropZone } from "./drop-zone";
import { LimitFields } from "./limit-fields";
import { type Answer, Recognised } from "./recognised";

function Progress({ fraction }: { fraction: number }): ReactNode {
  return (
    <label className="flex items-center gap-3 text-muted">
      <progress
        value={fraction}
        className="h-1.5 flex-1 overflow-hidden rounded-full [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
      />
      <span className="w-28 tabular-nums">{fraction < 1 ? `Sending, ${Math.floor(fraction * 100)}%` : "Reading…"}</span>
    </label>
  );
}

function Uploader(): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const [progress, setProgress] = useState(0);
  const sendTo =
    (route: "/previews" | "/runs") =>
    (chosen: ChosenFile[]): Promise<Answer> => {
      setProgress(0);
      return sendFiles(route, {
        files: chosen,
        fields: form.current ? valuesOf(form.current) : {},
        onProgress: setProgress,
      });
    };
  const preview = useMutation({ mutationFn: sendTo("/previews") });
  const small = filesToPreview(files);
  const unread = files.length - small.length;
  const post = useWrite(sendTo("/runs"));

  // Telling files apart takes time, so choices queue, and each is added to what the last one left.
  const latest = useRef(files);
  const choose = useMutation({
    scope: { id: "choosing files" },
    async mutationFn(choices: Choice[]) {
      show(await withChoices(latest.current, choices));
      const toRead = filesToPreview(latest.current);
      if (toRead.length > 0) preview.mutate(toRead);
    },
  });
  const busy = choose.isPending || preview.isPending || post.isPending;

  function show(all: ChosenFile[]): void {
    latest.current = all;
    setFiles(all);
    preview.reset();
    post.reset();
  }
  function startOver(): void {
    show([]);
    choose.reset();
  }
  function inferred(name: LabelName | "accuracyThreshold" | "plannedRequests" | "test"): string {
    const values = uniq(preview.data?.runs.map((run) => run[name]).filter(isPresent) ?? []);
    return values.length > 3 ? "differs by run" : values.join(", ");
  }

  if (post.data) {
    return (
      <>
        <PageHeader
          title="Upload"
          answer={`${plural(post.data.runs.length, "run is", "runs are")} stored`}
          actions={<Button onClick={startOver}>Upload more</Button>}
        />
        <Recognised answer={post.data} />
      </>
    );
  }
  const sizeOf = (chosen: ChosenFile[]): number => sumBy(chosen, ({ file }) => file.size);
  const what =
    preview.data && unread === 0 ? `${plural(preview.data.runs.length, "run")} found` : plural(files.length, "file");
  const found = files.length > 0 ? `${what} in ${formatBytes(sizeOf(files))}. Nothing is stored yet` : null;
  const metrics = uniq(preview.data?.runs.flatMap((run) => Object.keys(run.metrics)) ?? []);
  // The small files alone may hold no result, which says nothing of the whole.
  const excusable = unread > 0 && preview.error instanceof ApiError && preview.error.status === 422;
  return (
    <>
      <PageHeader
        title="Upload"
        answer={found ?? "Add a results folder as the test left it"}
        detail="AIPerf, benchmark and lm-eval output, server logs, JUnit reports and serving YAML are recognised by content. Secrets are masked, and inputs.json is left out."
      />
      <DropZone compact={files.length > 0} onChoose={choose.mutate} />
      {busy && <Progress fraction={choose.isPending ? 1 : progress} />}
      <ErrorLine error={post.error ?? choose.error ?? (excusable ? null : preview.error)} />
      {files.length > 0 && (
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_26rem]">
          <div className="flex min-w-0 flex-col gap-4">
            {unread > 0 && (
              <Notice tone="neutral" icon={Info}>
                {plural(unread, "large file is", "large files are")} not previewed (
                {formatBytes(sizeOf(files) - sizeOf(small))}), so as to be sent only once. Verdicts, and any further
                runs, come after Send.
              </Notice>
            )}
            {preview.data && <Recognised answer={preview.data} partial={unread > 0} />}
          </div>
          <Card title="Fields" note="Grey values were inferred. Type over one to correct it for every run.">
            <form
              ref={form}
              className="grid grid-cols-2 gap-3"
              onSubmit={(event) => {
                event.preventDefault();
                post.mutate(files);
              }}
            >
              <LabelFields placeholderOf={inferred} />
              <Field
                label="Accuracy threshold"
                name="accuracyThreshold"
                type="number"
                placeholder={inferred("accuracyThreshold")}
              />
              <Field
                label="Planned requests"
                name="plannedRequests"
                type="number"
                placeholder={inferred("plannedRequests")}
              />
              <div className="col-span-2">
                <Field label="Test id" name="test" placeholder={inferred("test")} />
              </div>
              <div className="col-span-2">
                <LimitFields metrics={metrics.sort(compareNaturally)} />
              </div>
              <div className="col-span-2 flex flex-wrap justify-end gap-2">
                <Button look="quiet" className="mr-auto self-center" onClick={startOver} disabled={busy}>
                  Start over
                </Button>
                <Button onClick={() => preview.mutate(small)} disabled={busy || small.length === 0}>
                  Check again
                </Button>
                <Button type="submit" look="primary" disabled={busy}>
                  Send
                </Button>
              </div>
            </form>
          </Card>
        </div>
      )}
    </>
  );
}

export function UploadPage(): ReactNode {
  return useRole("upload") ? (
    <Uploader />
  ) : (
    <>
      <PageHeader title="Upload" answer="Sign in to upload results" />
      <Card className="max-w-md">
        <SignInForm needs="upload" />
      </Card>
    </>
  );
}
