import type { CounterPoint, GaugePoint } from "./series";

/** The course of a series in bounded memory. When it is full, each two points become one. */
export class Track<Point> {
  points: Point[] = [];
  /** How many of the points that were added make one, and how many the last has so far. */
  private stride = 1;
  private filled = 1;

  /** `most` is even. */
  constructor(
    private readonly most: number,
    private readonly merge: (into: Point, next: Point) => void,
  ) {}

  add(point: Point): void {
    const last = this.points.at(-1);
    if (last && this.filled++ < this.stride) {
      this.merge(last, point);
      return;
    }
    if (this.points.length === this.most) this.halve();
    this.points.push(point);
    this.filled = 1;
  }

  clear(): void {
    [this.points, this.stride, this.filled] = [[], 1, 1];
  }

  private halve(): void {
    this.points = this.points.filter((point, at, all) => {
      const next = at % 2 === 0 && all[at + 1];
      if (next) this.merge(point, next);
      return at % 2 === 0;
    });
    this.stride *= 2;
  }
}

export function mergeLevels(into: GaugePoint, [, to, weight, weightedSum, min, max, last]: GaugePoint): void {
  into[1] = to;
  into[2] += weight;
  into[3] += weightedSum;
  into[4] = Math.min(into[4], min);
  into[5] = Math.max(into[5], max);
  into[6] = last;
}

export function mergeIncreases(into: CounterPoint, next: CounterPoint): void {
  into[1] = next[1];
  for (let at = 2; at < next.length; at++) into[at] = (into[at] ?? 0) + (next[at] ?? 0);
}
