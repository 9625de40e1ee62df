/** Turns the values of one series, as they were scraped, into its course. It can be read at any time, and fed again. */
import { type CounterPoint, type GaugePoint, isCumulative, type Series, type SeriesId } from "./series";
import { mergeIncreases, mergeLevels, Track } from "./track";
import { knownTypeOf } from "./vocabulary";

/** A series outside the vocabulary is never drawn, and needs only enough points to leave a warm-up out. */
const MOST_POINTS = { scalar: 2048, histogram: 1024, other: 32 };
/** A scrape of several processes is not taken at one instant, so a counter can dip without having been reset. */
const DIP = 0.99;

/** By `time` where a value holds until the next, as in a file that has only the changes. */
export type Weighting = "time" | "sample";

export class Recording {
  /** A histogram's, where its buckets are kept. */
  bounds: number[] = [];
  readonly isKnown: boolean;
  private readonly levels: Track<GaugePoint>;
  private readonly increases: Track<CounterPoint>;
  private previous: number[] | undefined;
  private time = Number.NEGATIVE_INFINITY;
  /** The samples of the latest instant, whose weight is not known until the next. */
  private open: GaugePoint | undefined;
  /** The last sample is taken to hold for as long. */
  private shortestGap = 1000;
  private resets = 0;

  constructor(
    readonly id: SeriesId,
    private readonly weighting: Weighting,
  ) {
    this.isKnown = knownTypeOf(id) !== undefined;
    const most = MOST_POINTS[this.isKnown ? (id.type === "histogram" ? "histogram" : "scalar") : "other"];
    this.levels = new Track(most, mergeLevels);
    this.increases = new Track(most, mergeIncreases);
  }

  /**
   * `values` are a gauge's or counter's one, or a histogram's sum, count and buckets. Prometheus shows a counter only
   * once it has counted, so a first value is an increase if `absentAt`, an earlier scrape, lacked it.
   */
  add(time: number, values: number[], absentAt?: number): void {
    // Out of order, a counter would seem to have been reset.
    if (time < this.time || !values.every(Number.isFinite)) return;
    if (isCumulative(this.id.type)) this.count(time, values, absentAt);
    else this.sample(time, values[0] ?? 0);
    this.time = time;
  }

  /** A scrape between two measured phases, which only moves the level that a counter rises from. */
  skip(time: number, values: number[]): void {
    if (isCumulative(this.id.type) && values.every(Number.isFinite)) [this.time, this.previous] = [time, values];
  }

  /** For a source that tells how much was counted since it last told. */
  addIncrease(time: number, increase: number): void {
    this.increases.add([time, time, increase]);
  }

  /** What came so far was a warm-up, and stays only as the level that counters rise from. */
  forget(): void {
    this.levels.clear();
    this.increases.clear();
    [this.open, this.resets] = [undefined, 0];
  }

  private count(time: number, values: number[], absentAt: number | undefined): void {
    const from = this.previous ? this.time : absentAt;
    const at = this.id.type === "histogram" ? 1 : 0;
    const [now = 0, before = 0] = [values[at], this.previous?.[at]];
    if (now < before && now >= before * DIP) return;
    if (now < before) this.resets++;
    const point: CounterPoint = [from ?? time, time, ...values];
    for (let index = 0; index < values.length && now >= before; index++)
      point[index + 2] = (values[index] ?? 0) - (this.previous?.[index] ?? 0);
    if (from !== undefined) this.increases.add(point);
    this.previous = values;
  }

  private sample(time: number, value: number): void {
    const point: GaugePoint = [time, time, 1, value, value, value, value];
    if (this.open && time === this.time) {
      mergeLevels(this.open, point);
      return;
    }
    if (this.open) {
      this.levels.add(this.heldUntil(this.open, time));
      this.shortestGap = Math.min(
        this.levels.points.length > 1 ? this.shortestGap : Number.POSITIVE_INFINITY,
        time - this.time,
      );
    }
    this.open = point;
  }

  private heldUntil(point: GaugePoint, to: number): GaugePoint {
    const [from, , samples, sum, min, max, last] = point;
    return this.weighting === "time" ? [from, to, to - from, (sum / samples) * (to - from), min, max, last] : point;
  }

  toSeries(): Series {
    const { id, open, bounds, resets } = this;
    if (isCumulative(id.type))
      return { ...id, increases: this.increases.points, bounds, resets, latest: this.previous };
    const { points } = this.levels;
    return {
      ...id,
      levels: open ? [...points, this.heldUntil(open, this.time + this.shortestGap)] : points,
      latest: open && [open[6]],
    };
  }
}
