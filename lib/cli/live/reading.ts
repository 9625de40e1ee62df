/** Reads the journal with the readers of a finished run, and says how the test stands. */

import { StringDecoder } from "node:string_decoder";
import { gunzipSync } from "node:zlib";
import { sortBy, sumBy, uniq } from "es-toolkit";
import { assembleRuns } from "@/lib/analysis/ingest/assembly/assemble";
import { aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import { RunningLoad } from "@/lib/analysis/live/running-load";
import { latestLoad, Watch } from "@/lib/analysis/live/watch";
import type { Load, ReadFile } from "@/lib/domain/ingest/evidence";
import { type LiveDetail, type LiveStatus, MOST_TAILS, TAIL_LINES, type Tail } from "@/lib/domain/live/live-run";
import type { LiveSettings } from "@/lib/domain/live/updates";
import type { Fields } from "@/lib/domain/runs/fields";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { type GrowingFile, growingFile } from "@/lib/formats/growing";
import { type Reading, readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns, type TeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { openSource, plain } from "@/lib/formats/text/source";
import { deriveRun, newRun, noKnownCases } from "@/lib/services/ingest/derive";
import { countLineFeeds } from "@/lib/util/encoding";
import { orNotFound } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import type { FileState } from "./followed-file";
import type { Piece } from "./journal";

/** Documents say what the test is. Larger ones, and those past the total, are read only at the end. */
const DOCUMENT_BYTES = { each: 2e6, all: 16e6 };
const LONGEST_TAIL_LINE = 300;
const LABELS_LAST_SECONDS = 20;

type Named = Pick<FileState, "id" | "name" | "leftOver" | "ended">;

interface Followed {
  file: Named;
  decoder: StringDecoder;
  bytes: number;
  growing: GrowingFile | null;
  /** Of a file that can only be read whole. Null once it is too large. */
  document: Buffer[] | null;
  reading: Reading | null;
  load?: RunningLoad;
  tail: string[];
  lines: number;
  lastPiece: number;
}

export interface Expected {
  fields: Fields;
  timing: Load["timing"];
  stallSeconds: number;
}

export type Standing = { status: LiveStatus; detail: LiveDetail };

export class LiveReading {
  /** How many pieces it has been given. */
  pieces = 0;
  private readonly byId = new Map<number, Followed>();
  private readonly team: TeamPatterns;
  private readonly watch: Watch;
  private labels: { run: JudgedRun; of: string; clock: number } | undefined;

  constructor(
    private readonly expected: Expected,
    private readonly settings: LiveSettings,
  ) {
    this.team = compileTeamPatterns(settings.logPatterns);
    this.watch = new Watch(expected.stallSeconds);
  }

  private async open(file: Named, first: Buffer): Promise<Followed> {
    // A log that was cut goes on under its name.
    const earlier = [...this.byId.values()].find((each) => each.file.ended && each.file.name === file.name);
    if (earlier) return Object.assign(earlier, { file });
    const growing = growingFile(await openSource(file.name, first.length, () => [first]), this.team);
    const decoder = new StringDecoder();
    return { file, decoder, bytes: 0, growing, document: [], reading: null, tail: [], lines: 0, lastPiece: 0 };
  }

  async add({ file: id, data }: Piece, files: Named[], clock: number): Promise<void> {
    const file = files.find((each) => each.id === id);
    this.pieces++;
    if (!file) return;
    const bytes = gunzipSync(data);
    const own = this.byId.get(id) ?? (await this.open(file, bytes));
    this.byId.set(id, Object.assign(own, { bytes: own.bytes + bytes.length, reading: null, lastPiece: this.pieces }));
    if (!own.growing) {
      const held = sumBy([...this.byId.values()], (each) => (each.growing || !each.document ? 0 : each.bytes));
      own.document =
        own.document && own.bytes < DOCUMENT_BYTES.each && held < DOCUMENT_BYTES.all ? [...own.document, bytes] : null;
      return;
    }
    const text = plain(own.decoder.write(bytes));
    own.growing.add(text);
    own.lines += countLineFeeds(text);
    const last = text
      .slice(-TAIL_LINES * LONGEST_TAIL_LINE * 4)
      .replace(/\n$/, "")
      .split("\n")
      .slice(-TAIL_LINES);
    // A part of a text that is kept would keep the whole of it.
    const shown = last.map((line) =>
      Buffer.from(clip(line.trimEnd().split("\r").at(-1) ?? "", LONGEST_TAIL_LINE)).toString(),
    );
    own.tail = [...own.tail, ...shown].slice(-TAIL_LINES);
    if (own.growing.holdsRequests) this.takeRequests(own, own.growing.soFar(), clock);
  }

  private takeRequests(own: Followed, { format, evidence }: Reading, clock: number): void {
    for (const load of evidence.loads ?? []) {
      own.load ??= new RunningLoad(own.file.name, load);
      own.load.add(load, clock);
    }
    own.reading = { format, evidence: {} };
  }

  private async read(own: Followed): Promise<ReadFile> {
    const { file, growing, document, bytes } = own;
    own.reading ??= growing?.soFar() ?? (document && (await readFile(file.name, bytes, () => document, this.team)));
    // A document that is half written is not damaged.
    const { damage: _damage, ...evidence } = own.reading?.evidence ?? {};
    return { name: file.name, sha256: `${file.id} ${bytes}`, bytes, format: own.reading?.format ?? null, evidence };
  }

  /** The labels, plan and limits that a post would give the latest load. */
  private async label(files: ReadFile[], load: RunningLoad | undefined, clock: number): Promise<JudgedRun> {
    const of = `${files.length} ${load?.path} ${files.filter(({ evidence }) => !evidence.log && !evidence.server).map(({ format }) => format)}`;
    if (this.labels?.of === of && clock - this.labels.clock < LABELS_LAST_SECONDS) return this.labels.run;
    const withLoad = files.flatMap((file) => {
      if (file.name === load?.path) return { ...file, evidence: { loads: [load.toLoad()] } };
      return (load && file.evidence.loads?.length) || file.evidence.server || file.evidence.history ? [] : file;
    });
    const { runs } = assembleRuns(withLoad, { ...this.expected.fields, incomplete: "It is still running" });
    const own = runs.find(({ draft }) => draft.artifacts.some(({ name }) => name === load?.path)) ?? runs.at(-1);
    const facts = newRun(orNotFound(own, "run"), { id: "live", receivedAt: new Date().toISOString() });
    const board = { aliases: aliasesOf(this.settings.aliases), rules: this.settings.gateRules, cases: noKnownCases() };
    this.labels = { run: (await deriveRun(facts, board)).judged, of, clock };
    return this.labels.run;
  }

  /** `files` are those that are followed now. `clock` is in seconds. */
  async look(files: Named[], clock: number): Promise<Standing> {
    const ids = new Set(files.map(({ id }) => id));
    for (const id of this.byId.keys()) if (!ids.has(id)) this.byId.delete(id);
    const all = uniq([...this.byId.values()]);
    const read = await Promise.all(all.map((own) => this.read(own)));
    const loads = all.flatMap(({ load }) => load ?? []);
    const latest = latestLoad(loads);
    for (const load of loads)
      if (load !== latest && load.quietSeconds(clock) > LABELS_LAST_SECONDS) load.keepOnlyCounts();
    const { status, ...detail } = this.watch.look({
      files: read,
      leftOver: new Set(files.filter(({ leftOver }) => leftOver !== null).map(({ name }) => name)),
      loads,
      run: await this.label(read, latest, clock),
      timing: this.expected.timing,
      clock,
    });
    const logs = all.filter(({ growing }) => growing?.isLog);
    const tails = sortBy(sortBy(logs, ["lastPiece"]).slice(-MOST_TAILS), [({ file }) => file.name]).map(
      ({ file, tail, lines }): Tail => ({
        file: file.name,
        lines: tail,
        lastLine: lines,
        deleted: file.ended === "deleted",
      }),
    );
    return { status, detail: { ...detail, tails } };
  }
}
