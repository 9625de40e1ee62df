/** Results that should be in an upload and are not. Each is a run that cannot pass, or keeps its run from passing. */
import { pick } from "es-toolkit";
import type { LostLoad, ReadFile } from "@/lib/domain/ingest/evidence";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { groupBy } from "@/lib/util/collections";
import { baseName, folderOf, isWithin } from "@/lib/util/paths";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { fieldsFromFolder, namesLoadPoint } from "./folder-name";
import { emptyPoint, type Point, type SourcedLoad } from "./point";

const fieldsOf = (point: Point | undefined): Fields => mergeFields(...(point?.loads ?? []).map(({ fields }) => fields));
const WORKLOAD = ["model", "isl", "osl", "streaming"] as const;

/** No reader found a result in it, and it is not a server's log. */
const isUnknown = ({ format }: ReadFile): boolean => format === null || format === "log" || format === "client-log";

function lostLoad(path: string, reason: string, fields: Fields): SourcedLoad {
  return { path, tool: "harness", source: "summary", fields, metrics: {}, counts: null, incomplete: reason };
}

/** `vllm-conc64.json` and `vllm-conc128.json` are of one series. */
const seriesOf = (path: string): string => baseName(path).replace(/\d+(?:\.\d+)?|inf(?![a-z])/g, "#");
/** Too little for any result. In another folder, a larger namesake may be a team's own file. */
const STUB_BYTES = 128;

/** A file of a series of results that gave none is what is left of a load point. */
export function addLostSiblings(points: Point[], files: ReadFile[]): void {
  const sources = points.flatMap((point) => point.loads.map(({ path }) => ({ path, point })));
  const [series, read] = [groupBy(sources, ({ path }) => seriesOf(path)), new Set(sources.map(({ path }) => path))];
  const loaded = new Set(points.map(({ folder }) => folder));
  for (const file of files) {
    const { name, format, bytes, evidence } = file;
    const stem = baseName(name).replace(/\.\w+$/, "");
    // Logs are numbered by rank or job too, and then only one of them has the results.
    const gaveNothing = evidence.damage || format === null || (isUnknown(file) && namesLoadPoint(stem));
    const alike = gaveNothing && !read.has(name) ? (series.get(seriesOf(name)) ?? []) : [];
    const isStub = format === null && bytes <= STUB_BYTES && !loaded.has(folderOf(name));
    const sibling = alike.find(({ path }) => folderOf(path) === folderOf(name)) ?? (isStub ? alike[0] : undefined);
    if (!sibling) continue;
    const damage = evidence.damage ?? `${bytes === 0 ? "it is empty" : "it holds no results"}, unlike ${sibling.path}`;
    file.evidence = { ...evidence, damage };
    const named = { ...pick(fieldsOf(sibling.point), WORKLOAD), ...fieldsFromFolder(stem) };
    const load = lostLoad(name, `The results in ${name} are lost`, named);
    points.push({ ...emptyPoint(`${name}#1`, folderOf(name)), loads: [load] });
  }
}

/** AIPerf's aggregates lie under `aggregate/`, beside the runs that they are of. */
const sweepRootOf = (path: string): string => folderOf(path).replace(/(?:^|\/)(?:sweep_)?aggregate(?:\/.*)?$/, "");
const numberedWords = (text: string): string[] => text.match(/[a-z]+_?\d+(?:\.\d+)?/gi) ?? [];

interface Listed extends LostLoad {
  path: string;
  /** What its folder's path would hold: `trial_0002`, `concurrency_4`. */
  words: string[];
}

function listedIn({ name, evidence }: ReadFile): Listed[] {
  const below = folderOf(name).slice(sweepRootOf(name).length);
  return (evidence.lostLoads ?? []).map((lost) => ({
    ...lost,
    path: name,
    words: numberedWords(`${lost.label} ${below}`),
  }));
}

const LOAD_POINT = ["isl", "osl", "concurrency", "variant"] as const;

/** A planned load with no file may have hung, or only not have been posted. So it is told of, and is no run. */
function warnOfUnmetPlans(points: Point[], files: ReadFile[]): void {
  const keyOf = (fields: Fields): string => canonicalJson(pick(fields, LOAD_POINT));
  for (const file of files.filter(({ evidence }) => evidence.plannedLoads)) {
    const beside = points.filter(({ folder }) => folder === folderOf(file.name));
    const found = new Set(beside.map((point) => keyOf(fieldsOf(point))));
    const lost = (file.evidence.plannedLoads ?? []).filter(({ fields }) => !found.has(keyOf(fields)));
    if (lost.length === 0) continue;
    const warning = `There are no results for ${listInWords(lost.map(({ label }) => label))}. The tool writes none for a load in which no request ends.`;
    file.evidence = { ...file.evidence, warnings: [warning] };
  }
}

/** A load that a tool lists as failed. It may have left a folder, and then that is its run. */
export function addListedFailures(points: Point[], files: ReadFile[]): void {
  warnOfUnmetPlans(points, files);
  const handled: Listed[] = [];
  // A sweep's aggregate repeats those of its points, and says less.
  const isRepeat = (lost: Listed): boolean =>
    baseName(folderOf(lost.path)) === "sweep_aggregate" && handled.some(({ label }) => label === lost.label);
  const all = files.flatMap(listedIn);
  for (const lost of all.sort(
    (a, b) => Number(a.path.includes("sweep_aggregate")) - Number(b.path.includes("sweep_aggregate")),
  )) {
    if (isRepeat(lost)) continue;
    if (baseName(folderOf(lost.path)) !== "sweep_aggregate") handled.push(lost);
    const root = sweepRootOf(lost.path);
    const near = points.filter(({ folder }) => isWithin(folder, root));
    const holding = (words: string[]): Point[] =>
      near.filter(({ folder }) => words.every((word) => numberedWords(folder.slice(root.length)).includes(word)));
    const [own, ...others] = root === folderOf(lost.path) || lost.words.length === 0 ? [] : holding(lost.words);
    const alike = holding(lost.words.filter((word) => !/^(?:run|trial)/.test(word))).filter(
      ({ loads }) => loads[0]?.counts,
    );
    const { plannedRequests: _planned, startedAt: _started, ...shared } = fieldsOf(alike[0]);
    const oneCase = alike.every((point) => fieldsOf(point).concurrency === shared.concurrency);
    const fields = mergeFields(lost.fields ?? {}, oneCase ? shared : pick(shared, WORKLOAD));
    const load = lostLoad(lost.path, lost.reason, fields);
    if (own && others.length === 0) own.loads.push(load);
    else points.push({ ...emptyPoint(`${lost.path}#${lost.label}#${points.length}`, root), loads: [load] });
  }
}

const EVALUATION = /lm[-_]?eval|gsm8k|mmlu|gpqa/i;
const isEmptyEvaluation = ({ name, evidence }: ReadFile): boolean =>
  evidence.unread === "empty" && /^eval/i.test(baseName(name));
const OUTPUT_NAME =
  /^(?!.*(?:command|cmd|config|args|version|install|requirements|samples|stderr)).*\.(?:txt|log|out|json)$/i;

export const mayBeEvaluation = ({ name }: ReadFile): boolean =>
  EVALUATION.test(baseName(name)) && OUTPUT_NAME.test(baseName(name));

/** What a run lacks that one of its files should have given. A team's own files beside a load that was read are no loss. */
export function lostResult(
  files: ReadFile[],
  has: { load: boolean; scores: boolean; outcome: boolean },
): string | null {
  const unknown = files.filter(isUnknown);
  const evaluation = has.scores ? undefined : (unknown.find(mayBeEvaluation) ?? unknown.find(isEmptyEvaluation));
  if (evaluation)
    return `${evaluation.name} ${evaluation.bytes === 0 ? "is empty" : "has no scores"}, so that evaluation is lost`;
  if (has.load || has.outcome) return null;
  const partial = files.find(({ evidence }) => evidence.lacksLoad);
  if (partial) return `${partial.name} ${partial.evidence.lacksLoad}`;
  const ofClient = ({ evidence }: ReadFile): boolean =>
    !has.scores && (evidence.unread === "empty" || evidence.log?.source === "client");
  const emptied = unknown.find(ofClient);
  const unread = unknown.filter(({ evidence, format }) =>
    // An evaluation's own log and reports speak of rates too.
    has.scores
      ? evidence.unread === "load" && format === null
      : evidence.unread === "load" || evidence.unread === "results",
  );
  if (unread.length === 0)
    return emptied
      ? `${emptied.name} ${emptied.bytes === 0 ? "is empty" : "is a load tool's log with no results"}, so that load is lost`
      : null;
  const names = listInWords(
    unread.toSorted((a, b) => Number(Boolean(a.format)) - Number(Boolean(b.format))).map(({ name }) => name),
    3,
  );
  return `${names} ${unread.length === 1 ? "seems" : "seem"} to hold results in a format that is not read. Post the tool's own output, or the figures in a run.json`;
}
