/** An upload in the making: its files, fields and mappings, and what the server would make of them. */
import { keepPreviousData, type UseMutationResult, useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { ColumnMapping } from "@/lib/domain/ingest/table";
import type { Preview } from "@/lib/domain/runs/run";
import { ApiError, useWrite } from "./api";
import { type Choice, withChoices } from "./chosen-files";
import type { AnswerOf } from "./routes";
import { type Mappings, withMappings } from "./run-json";
import { type ChosenFile, filesToPreview, sendFiles } from "./upload";

type Values = Partial<Record<string, string>>;

/** An upload with no runs is refused, and the refusal still tells of its files and tables. */
type Previewed = Preview & { refusal?: Error };

export interface Upload {
  files: ChosenFile[];
  /** Those that the preview leaves out. */
  large: ChosenFile[];
  mappings: Mappings;
  /** The last answer, which stays while the next is awaited. */
  preview: Previewed | undefined;
  reading: boolean;
  progress: number;
  choose: UseMutationResult<void, Error, Choice[]>;
  post: UseMutationResult<AnswerOf<"/runs", "POST">, Error, Values>;
  remove(file: ChosenFile): void;
  map(tables: string[], columns: ColumnMapping[]): void;
}

const NOTHING: Preview = { runs: [], files: [], tables: [], warnings: [] };

export function useUpload(fields: Values): Upload {
  // A File cannot be part of a query's key, so each list of them has a number.
  const [{ files, version }, setChosen] = useState({ files: [] as ChosenFile[], version: 0 });
  const [mappings, setMappings] = useState<Mappings>(new Map());
  const [progress, setProgress] = useState(0);
  const small = filesToPreview(files);

  // Telling files apart takes time, so choices queue, and each is added to what the last one left.
  const latest = useRef(files);
  function show(all: ChosenFile[]): void {
    latest.current = all;
    setChosen((before) => ({ files: all, version: before.version + 1 }));
    post.reset();
  }
  const choose = useMutation({
    scope: { id: "choosing files" },
    mutationFn: async (choices: Choice[]) => show(await withChoices(latest.current, choices)),
  });
  const post = useWrite(async (values: Values) => {
    setProgress(0);
    return sendFiles("/runs", {
      files: await withMappings(files, files, mappings),
      fields: values,
      onProgress: setProgress,
    });
  });

  const preview = useQuery({
    queryKey: ["preview", version, fields, [...mappings]],
    async queryFn({ signal }): Promise<Previewed> {
      try {
        return await sendFiles("/previews", { files: await withMappings(small, files, mappings), fields, signal });
      } catch (error) {
        if (!(error instanceof Error) || signal.aborted) throw error;
        return { ...NOTHING, ...(error instanceof ApiError && error.body), refusal: error };
      }
    },
    enabled: small.length > 0 && !post.isPending && !post.isSuccess,
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    refetchInterval: false,
    structuralSharing: false,
  });

  const previewed = new Set(small);
  return {
    files,
    large: files.filter((file) => !previewed.has(file)),
    mappings,
    preview: small.length > 0 ? preview.data : undefined,
    reading: choose.isPending || preview.isFetching,
    progress,
    choose,
    post,
    remove(file) {
      setMappings(new Map([...mappings].filter(([table]) => table !== file.path)));
      show(latest.current.filter((each) => each !== file));
    },
    map: (tables, columns) => setMappings(new Map([...mappings, ...tables.map((table) => [table, columns] as const)])),
  };
}
