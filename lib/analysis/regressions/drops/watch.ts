/** What one night shows of one metric of a sweep. */
import { headlineMetrics } from "@/lib/analysis/regressions/detector/headline";
import { LEVEL_RUNS, RUNS_TO_SETTLE } from "@/lib/analysis/regressions/detector/levels";
import { toleranceOf } from "@/lib/analysis/regressions/detector/tolerances";
import type { Drop, DropMember } from "@/lib/domain/regressions/drop";
import { groupBy } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { barOf } from "./bar";
import { isListed, isOpen, lossOf } from "./case-drops";
import type { Night, Track } from "./nights";
import { type Grid, Pool } from "./pool";
import { driftIn, LEAST_NIGHTS_BEFORE, type Shape, slopeOf, stepIn, straysIn } from "./shapes";

const LEAST_POOLED = 3;

/** A loss of this many floors, in most of a sweep, is confirmed on its first night: 7.2% of throughput. */
const SUDDEN_FLOORS = 5;
const LEAST_SUDDEN_SHARE = 0.4;

/** A step of this many limits is no start of a drift. */
const STEEP_LIMITS = 3;

/** A drop is over once less than this share of it is left. */
const LEFT_WHEN_BACK = 0.4;

/** A blip is like a loss if it is over the first share of it, and under the second. */
const [LEAST_LIKE, MOST_LIKE] = [0.75, 3];

/** Blips larger than this are all alike: something broke. */
const BROKEN = 0.25;

/** A case's loss is also familiar if this share of its sweep's runs were such blips. */
const FAMILIAR_RATE = 0.01;

const LEAST_SHARED = 0.5;

const hasGrown = ({ kind, members }: Drop): boolean =>
  kind === "drift" || members.some(({ levels }) => levels.length > 1);
const sizeOf = (drop: Drop, members = drop.members): number => median(members.map((member) => lossOf(drop, member)));

/** The whole sweep, then each of its workloads, then each case. A loss goes to the first that shows it. */
function groupsOf(tracks: Track[]): Track[][] {
  const workloads = [...groupBy(tracks, ({ latest }) => latest.workload).values()];
  const parts = workloads.filter(({ length }) => length >= LEAST_POOLED && length < tracks.length);
  return [tracks, ...parts, ...(tracks.length > 1 ? tracks.map((track) => [track]) : [])];
}

type Running = { track: Track; member: DropMember }[];

export class Watch {
  private readonly tracks: Track[];

  constructor(
    private readonly night: Night,
    private readonly metric: string,
    private readonly gridOf: (tracks: Track[]) => Grid,
  ) {
    this.tracks = night.tracks.filter(({ latest }) => headlineMetrics(latest).includes(metric));
  }

  /** Brings the drops that were open up to date, and gives those that are new. */
  look(known: Drop[]): Drop[] {
    for (const drop of known) this.recover(drop);
    const open = known.filter((drop) => isOpen(drop) && drop.kind !== "sudden");
    const found: Drop[] = [];
    const groups = groupsOf(this.tracks);
    for (const group of groups) {
      const last = [...open, ...found].findLast((drop) => this.covers(drop, group));
      const drop = this.find(group, last);
      if (drop) found.push(drop);
    }
    for (const drop of open) this.grow(drop, [...open, ...found]);
    return [...found, ...this.sudden(groups)];
  }

  private running(drop: Drop, tracks = this.tracks): Running {
    return drop.members.flatMap((member) => {
      const track = member.recovery ? undefined : tracks.find((each) => each.follows(member));
      return track ? [{ track, member }] : [];
    });
  }

  /** Whether a drop is already listed for a third of these cases or more. */
  private covers(drop: Drop, tracks: Track[]): boolean {
    return 3 * this.running(drop, tracks).filter(({ member }) => isListed(drop, member)).length >= tracks.length;
  }

  private againstReferences(running: Running): Pool {
    const references = running.map(({ member }) => member.reference);
    return new Pool(this.gridOf(running.map(({ track }) => track)).slice(-LEVEL_RUNS), this.metric, references);
  }

  /** The first of the last few nights, if they came after the drop was confirmed and have lost under `bound`. */
  private backSince(drop: Drop, running: Running, count: number, bound: number): string | null {
    const { nights, losses } = this.againstReferences(running);
    const [recent, at] = [losses.slice(-count), nights.at(-count)?.at ?? ""];
    const isBack = median(recent) < bound && Math.max(recent[0] ?? 0, recent.at(-1) ?? 0) < 1.5 * bound;
    return at > drop.confirmedAt && isBack ? at : null;
  }

  /** The cases come back together. One that is back alone must show it for ten nights. */
  private recover(drop: Drop): void {
    const [running, size, seenAt] = [this.running(drop), sizeOf(drop), this.night.at];
    if (running.length === 0) return;
    const isSudden = drop.kind === "sudden";
    const count = (isSudden ? 1 : RUNS_TO_SETTLE) * (2 * running.length >= drop.members.length ? 1 : 2);
    const at = this.backSince(drop, running, count, Math.min(size * LEFT_WHEN_BACK, isSudden ? size : drop.limit));
    if (at) for (const member of drop.members) member.recovery ??= { at, seenAt };
    else if (running.length > 1 && !isSudden)
      for (const each of running) {
        const own = this.backSince(drop, [each], LEVEL_RUNS, Math.min(0, lossOf(drop, each.member) - 2 * drop.limit));
        if (own) each.member.recovery = { at: own, seenAt };
      }
  }

  /** A small step may be the first that was seen of a drift. A steep one is not. */
  private mayGrow(drop: Drop): boolean {
    return hasGrown(drop) || sizeOf(drop) < STEEP_LIMITS * drop.limit;
  }

  private grow(drop: Drop, open: Drop[]): void {
    const running = this.running(drop);
    const tracks = running.map(({ track }) => track);
    const isOvertaken = open.slice(open.indexOf(drop) + 1).some((later) => this.covers(later, tracks));
    if (running.length === 0 || isOvertaken || !this.mayGrow(drop)) return;
    const pool = this.againstReferences(running);
    const size = sizeOf(
      drop,
      running.map(({ member }) => member),
    );
    const recent = pool.losses.slice(-RUNS_TO_SETTLE);
    const [least, now] = [Math.min(...recent) - size, median(recent) - size];
    if (!(hasGrown(drop) ? least > 0 && now > drop.limit / 4 : least > drop.limit)) return;
    // A step is looked for once it has lasted three nights, and must not be swallowed before.
    if (Math.max(...recent) - size > STEEP_LIMITS * drop.limit && now > 2 * drop.limit && least < now / 2) return;
    for (const [index, { track, member }] of running.entries()) {
      const value = pool.valueOf(index, -RUNS_TO_SETTLE);
      if (value >= 0) member.levels = [...member.levels, { seenAt: this.night.at, runId: track.latest.id, value }];
    }
  }

  /** `last` is the latest drop that is open in these cases. A further one is measured from its level. */
  private find(tracks: Track[], last: Drop | undefined): Drop | null {
    const pool = new Pool(this.gridOf(tracks), this.metric);
    const tolerance = toleranceOf(this.metric, tracks[0]?.latest.judgedWith?.leastChanges);
    const bar = barOf(tolerance, tracks.length, this.night.usualCases);
    const earliest = last ? pool.indexOf(last.beganAt) : 0;
    const step = stepIn(
      pool.losses,
      bar,
      earliest,
      (loss, nights) => bar.isPart && (this.isOfSweep(loss, nights) || this.isFamiliar(tracks, loss, nights)),
    );
    if (!last || !this.mayGrow(last)) {
      const shape = step ?? driftIn(pool.losses, bar, earliest);
      return shape && this.dropOf(tracks, pool, shape);
    }
    if (!step) return null;
    const slope = Math.max(0, slopeOf(pool.losses.slice(Math.max(0, step.start - LEVEL_RUNS), step.start)));
    const justBefore = pool.losses.slice(step.start - LEAST_NIGHTS_BEFORE, step.start);
    const jump = median(pool.losses.slice(step.start, step.start + RUNS_TO_SETTLE)) - median(justBefore);
    const isBeyondDrift = jump - (slope * (LEAST_NIGHTS_BEFORE + RUNS_TO_SETTLE)) / 2 > step.limit;
    return isBeyondDrift ? this.dropOf(tracks, pool, step) : null;
  }

  /** Whether the whole sweep had this loss on some of these nights, and is back. The rest are too few to count. */
  private isOfSweep(loss: number, nights: number): boolean {
    const losses = new Pool(this.gridOf(this.tracks), this.metric).losses.slice(-nights);
    return Math.max(...losses) - (losses.at(-1) ?? 0) > LEAST_SHARED * loss;
  }

  /** Whether a loss of this size has come and gone before. */
  private isFamiliar(tracks: Track[], loss: number, nights: number): boolean {
    const straysOf = (some: Track[]): number[] =>
      straysIn(new Pool(this.gridOf(some), this.metric).losses.slice(0, -nights)).filter(Number.isFinite);
    const isLike = (stray: number): boolean =>
      stray > LEAST_LIKE * Math.min(loss, BROKEN) && (loss > BROKEN || stray < MOST_LIKE * loss);
    if (straysOf(tracks).some(isLike)) return true;
    if (tracks.length > 1) return false;
    const all = this.tracks.flatMap((track) => straysOf([track]));
    return all.filter(isLike).length > FAMILIAR_RATE * all.length;
  }

  private dropOf(tracks: Track[], pool: Pool, { kind, before, start, present, limit }: Shape): Drop | null {
    const members = tracks.flatMap(({ latest, key }, index): DropMember[] => {
      const firstBad = pool.nights[start]?.cells[index]?.[0];
      const [reference, value] = [pool.valueOf(index, ...before), pool.valueOf(index, present)];
      if (!firstBad || !reference || Number.isNaN(value)) return [];
      const levels = [{ seenAt: this.night.at, runId: latest.id, value }];
      return [
        {
          caseId: latest.caseId,
          track: key,
          firstBadId: firstBad.id,
          firstBadAt: firstBad.position,
          reference,
          levels,
          recovery: null,
        },
      ];
    });
    const drop: Drop = {
      metric: this.metric,
      kind,
      beganAt: pool.nights[start]?.at ?? "",
      confirmedAt: this.night.at,
      limit,
      members,
    };
    return members.some((member) => isListed(drop, member)) ? drop : null;
  }

  /** A large loss that most of a group was flagged for tonight. */
  private sudden(groups: Track[][]): Drop[] {
    const { at, usualCases } = this.night;
    const large = SUDDEN_FLOORS * toleranceOf(this.metric).usualLasting;
    for (const group of groups) {
      if (group.length < Math.max(2, Math.min(LEAST_POOLED, usualCases), usualCases * LEAST_SUDDEN_SHARE)) continue;
      const members = group.flatMap(({ latest, key }) => {
        const { status, reference, value = 0 } = latest.judgements.find(({ metric }) => metric === this.metric) ?? {};
        if (status !== "regressed" || !reference) return [];
        const [levels, recovery] = [[{ seenAt: at, runId: latest.id, value }], null];
        return [
          {
            caseId: latest.caseId,
            track: key,
            firstBadId: latest.id,
            firstBadAt: latest.position,
            reference,
            levels,
            recovery,
          },
        ];
      });
      const drop: Drop = { metric: this.metric, kind: "sudden", beganAt: at, confirmedAt: at, limit: 0, members };
      const big = members.filter((member) => lossOf(drop, member) > large).length;
      if (2 * big > group.length) return [drop];
    }
    return [];
  }
}
