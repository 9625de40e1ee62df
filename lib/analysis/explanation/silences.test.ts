import { expect, test } from "vitest";
import { randomFor } from "@/lib/cli/demo/random";
import { REQUEST_CANCELLED, REQUEST_OK, type RequestRecords } from "@/lib/domain/ingest/evidence";
import { silencesIn } from "./silences";

/** Each request is when it was sent, got its first token and ended, in seconds. */
function recordsOf(requests: [number, number, number, number?][]): RequestRecords {
  return {
    status: requests.map(([, , , status]) => status ?? REQUEST_OK),
    start: requests.map(([sent]) => sent * 1000),
    end: requests.map(([, , ended]) => ended * 1000),
    e2e: requests.map(([sent, , ended]) => (ended - sent) * 1000),
    ttft: requests.map(([sent, first]) => (first - sent) * 1000),
    outputTokens: requests.map(() => 10),
  };
}

test("a silence runs between signs of life, and an idle server owes none", () => {
  const records = recordsOf([
    [0, 1, 3],
    [100, 109, 110],
    [101, 109, 114],
    [102, Number.NaN, 105, REQUEST_CANCELLED],
  ]);
  expect(silencesIn(records, 0).slice(0, 3)).toEqual([
    { from: 100, seconds: 9, inFlight: 2, answering: 0, finished: 1 },
    { from: 110, seconds: 4, inFlight: 1, answering: 1, finished: 2 },
    { from: 1, seconds: 2, inFlight: 1, answering: 1, finished: 0 },
  ]);
});

test("records without times or first tokens give what they can", () => {
  expect(silencesIn(recordsOf([[Number.NaN, Number.NaN, Number.NaN]]), 0)).toEqual([]);
  expect(silencesIn(recordsOf([[0, Number.NaN, 2]]), 0)).toMatchObject([{ seconds: 2, answering: 0 }]);
});

test("in any load, the longest silence is the one that counting second by second finds", () => {
  for (let seed = 0; seed < 100; seed++) {
    const random = randomFor(`silences ${seed}`);
    const upTo = (most: number): number => 1 + Math.floor(random.next() * most);
    const requests = Array.from({ length: upTo(12) }, (): [number, number, number] => {
      const sent = upTo(100);
      const first = sent + upTo(10);
      return [sent, first, first + upTo(20)];
    });
    let [longest, current] = [0, 0];
    for (let second = 1; second <= 140; second++) {
      current += Number(requests.some(([sent, , ended]) => sent < second && second <= ended));
      longest = Math.max(longest, current);
      if (requests.some(([, first, ended]) => first === second || ended === second)) current = 0;
    }
    expect(silencesIn(recordsOf(requests), 0)[0]?.seconds, `seed ${seed}`).toBe(longest);
  }
});
