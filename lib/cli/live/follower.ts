/** Follows a folder from a test's start to its post. Its own troubles never reach the test. */
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, serverOf } from "@/lib/cli/client";
import { detectFields } from "@/lib/cli/push/detect";
import { fieldsGiven } from "@/lib/cli/push/field-flags";
import { findFiles, type LocalFile } from "@/lib/cli/push/files";
import { multipartOf, partsOf } from "@/lib/cli/push/pack";
import { answerSchema, type Pushed, type PushOptions, send } from "@/lib/cli/push/push";
import { note } from "@/lib/cli/terminal";
import type { Alarm } from "@/lib/domain/live/live-run";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings/settings";
import { readPostedFields } from "@/lib/services/ingest/posted-fields";
import { known } from "@/lib/util/collections";
import { newId } from "@/lib/util/ids";
import { isProblem, messageOf } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import { FollowedFolder } from "./folder";
import { Journal } from "./journal";
import { type Expected, LiveReading } from "./reading";
import { SCRAPES_NAME, scrape } from "./scrape";
import { Scratch } from "./scratch";
import { type Collected, Sender } from "./sender";
import { putBack, settle } from "./settle";

const UPDATE_MS = 2000;

/** A log that comes and goes between two listings is lost, so they are frequent, within a fiftieth of a core. */
const LISTING = { everyMs: 250, pausePerMs: 50 };

export type FollowOptions = PushOptions & { scrape?: URL[]; stallAfter: number };

interface Beginning extends Partial<Omit<Expected, "stallSeconds">> {
  /** Whether the test is started only now, so that what the folder has is an earlier one's. */
  isNew: boolean;
  /** As a post's, beside the flags. */
  firstFields?: Record<string, string>;
  onAlarm?(alarm: Alarm): void;
}

export class Follower {
  private readonly scratch: Scratch;
  private readonly journal: Journal;
  private readonly folder: FollowedFolder;
  private readonly sender: Sender;
  private readonly id: string;
  private readonly expected: Expected;
  private readonly given: Record<string, string>;
  private readonly ended = new AbortController();
  private readonly posted = new AbortController();
  private reading: LiveReading;
  private hasSettings = false;
  private latest: Collected | null = null;
  private wake = (): void => {};
  private loops: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly options: FollowOptions,
    private readonly beginning: Beginning,
  ) {
    this.given = { ...beginning.firstFields, ...fieldsGiven(options) };
    const { fields } = readPostedFields(Object.entries(this.given), []);
    this.scratch = new Scratch(
      beginning.isNew ? null : JSON.stringify([path.resolve(root), serverOf(options), this.given]),
    );
    const extra = options.scrape?.length ? { [SCRAPES_NAME]: this.scrapes } : undefined;
    const follow = (journal: Journal, files?: FollowedFolder["files"]) =>
      new FollowedFolder(root, journal, files, extra);
    const saved = this.scratch.inherit();
    const isResumed = saved && new FollowedFolder(root, new Journal(this.scratch.folder), saved.files).isSameTest();
    if (!isResumed) fs.rmSync(this.scrapes, { force: true });
    this.id = isResumed ? saved.id : newId();
    this.journal = new Journal(this.scratch.folder, isResumed ? saved.pieces : 0);
    this.folder = follow(this.journal, isResumed ? saved.files : []);
    this.folder.notice({ leftOver: beginning.isNew });
    const all = this.fieldsFor(this.present());
    const detected = readPostedFields(Object.entries(all), []).fields;
    this.expected = {
      fields: { ...beginning.fields, ...detected, ...fields },
      timing: beginning.timing,
      stallSeconds: options.stallAfter,
    };
    this.reading = new LiveReading(this.expected, DEFAULT_SETTINGS);
    this.sender = new Sender(`/live-runs/${this.id}`, all, this.journal, options);
  }

  private get scrapes(): string {
    return path.join(this.scratch.folder, SCRAPES_NAME);
  }

  private present(): LocalFile[] {
    return fs.existsSync(this.root) ? findFiles([this.root]).files : [];
  }

  private fieldsFor(files: LocalFile[]): Record<string, string> {
    return { ...(this.options.detect && detectFields(files, this.given)), ...this.given };
  }

  /** Resolves to whether there is more to read. */
  private async update({ isLast = false } = {}): Promise<boolean> {
    const { folder, journal, sender } = this;
    const more = folder.collect({ isLast });
    this.scratch.save({ id: this.id, pieces: journal.length, files: folder.files });
    const settings = this.hasSettings ? undefined : sender.begun?.settings;
    // The team's patterns may make a line fatal that was read before they were known.
    if (settings) [this.reading, this.hasSettings] = [new LiveReading(this.expected, settings), true];
    const [{ reading }, clock] = [this, performance.now() / 1000];
    const collected = { pieces: journal.length, files: folder.files.map(({ id, name }) => ({ id, name })) };
    if (this.latest) this.latest = { ...this.latest, ...collected };
    while (!isLast && reading.pieces < journal.length) {
      await reading.add(journal.piece(reading.pieces), folder.files, clock);
      await new Promise(setImmediate);
    }
    if (!isLast || !this.latest) this.latest = { ...collected, ...(await reading.look(folder.files, clock)) };
    // What is behind in reading looks stalled.
    if (more) this.latest.status.alarms = [];
    for (const alarm of isLast ? [] : this.latest.status.alarms) this.beginning.onAlarm?.(alarm);
    return more;
  }

  private async collectUntil(stop: AbortSignal): Promise<void> {
    let [due, lastTrouble] = [0, ""];
    while (!stop.aborted) {
      let pause = LISTING.everyMs;
      const began = performance.now();
      try {
        if (began < due) {
          this.folder.notice();
          pause = Math.max(pause, LISTING.pausePerMs * (performance.now() - began));
        } else {
          due = began + UPDATE_MS;
          if (await this.update().finally(() => this.wake())) due = 0;
        }
      } catch (error) {
        if (messageOf(error) !== lastTrouble) note(`The test goes on, but following it failed: ${messageOf(error)}`);
        lastTrouble = messageOf(error);
      }
      await sleep(Math.max(0, Math.min(pause, due - performance.now())), null, { signal: stop }).catch(() => {});
    }
  }

  /** It goes on while the last post is judged, or a slow one would be taken for lost. */
  private async sendUntil(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      const woken = new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, 2 * UPDATE_MS).unref();
      });
      const { latest } = this;
      if (!latest || !(await this.sender.offer(() => this.latest ?? latest))) await woken;
    }
  }

  start(): void {
    const { signal } = this.ended;
    this.scratch.announce();
    this.loops = Promise.all([
      this.collectUntil(signal),
      ...(this.options.scrape ?? []).map((url) => scrape(url, this.scrapes, signal)),
    ]);
    this.sendUntil(this.posted.signal);
  }

  private async post(more: Record<string, string>, trouble: string | undefined): Promise<Pushed> {
    const { folder, sender, options } = this;
    while (await this.update({ isLast: true }));
    const present = this.present();
    const [files, fields] = [await settle(folder, present), { ...this.fieldsFor(present), ...more }];
    const latest: Collected | null = this.latest && { ...this.latest, files };
    this.latest = latest;
    while (latest && !(await sender.send(() => latest, options.retries)));
    const rest = present.filter(({ name }) => !files.some((file) => file.name === name));
    const query = new URLSearchParams(
      known({ pieces: String(latest?.pieces), trouble: trouble && clip(trouble, 1000) }),
    );
    const body = multipartOf(Object.entries(fields), partsOf(rest), () => {});
    return (await call(options, {
      method: "POST",
      route: `${sender.route}/finish?${query}`,
      body,
      answer: answerSchema,
    })) as Pushed;
  }

  /** `trouble` is how the test ended badly, if it did. */
  async finish(trouble?: string, more: Record<string, string> = {}): Promise<Pushed> {
    this.ended.abort();
    await this.loops;
    try {
      if (fs.existsSync(this.scrapes)) fs.cpSync(this.scrapes, path.join(this.root, SCRAPES_NAME));
      return await this.post(more, trouble);
    } catch (error) {
      putBack(this.root, this.folder, this.journal);
      // A board that takes no live run, for its age or its limit, still takes a post. So does one that a full disk here kept from it.
      const takesPost = !isProblem(error) || (!this.sender.begun && [404, 405, 409].includes(error.status));
      if (!takesPost) throw error;
      const files = this.present();
      return await send(
        { files, fields: { ...this.fieldsFor(files), ...more, ...known({ incomplete: trouble }) } },
        this.options,
      );
    } finally {
      this.discard();
    }
  }

  discard(): void {
    this.posted.abort();
    this.scratch.remove();
  }
}
