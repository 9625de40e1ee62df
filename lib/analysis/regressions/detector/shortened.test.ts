import { describe, expect, it } from "vitest";
import { type Sized, whyShortened } from "./shortened";
import { gsm8k, nightly } from "./testing/runs";

const sized = (fields: Partial<Sized>): Sized => nightly(0, fields);

describe("whyShortened", () => {
  it("goes by the registered size where there is one", () => {
    const fullSize = { requests: 60_000, samples: null };
    expect(whyShortened(sized({ requests: 8, fullSize }), [])).toBe(
      "It ran 8 requests, under half of the 60,000 registered for its test.",
    );
    expect(whyShortened(sized({ requests: 30_000, fullSize }), [sized({ requests: 100_000 })])).toBeNull();
  });

  it("goes by the median of the base otherwise", () => {
    const base = [1000, 1000, 50_000, null].map((requests) => sized({ requests }));
    expect(whyShortened(sized({ requests: 499 }), base)).toContain("under half of the 1,000");
    expect(whyShortened(sized({ requests: 500 }), base)).toBeNull();
  });

  it("needs both sizes to be known", () => {
    expect(whyShortened(sized({ requests: 8 }), [sized({})])).toBeNull();
    expect(whyShortened(sized({}), [sized({ requests: 1000 })])).toBeNull();
  });

  it("counts eval samples of the same task only", () => {
    const run = sized({ score: gsm8k(0.75, { samples: 8 }) });
    expect(whyShortened(run, [sized({ score: gsm8k(0.9) })])).toContain("8 eval samples");
    expect(whyShortened(run, [sized({ score: gsm8k(0.9, { task: "mmlu" }) })])).toBeNull();
  });

  it("takes an lm-eval limit of 1 or more as a count of samples, and a lower one as a share", () => {
    const fullSize = { requests: null, samples: 1319 };
    const reasonAt = (limit: number) =>
      whyShortened(sized({ score: gsm8k(0.9, { samples: null, limit }), fullSize }), [sized({ score: gsm8k(0.9) })]);
    expect(reasonAt(1)).toContain("1 eval sample, under half");
    expect(reasonAt(0.5)).toContain("lm-eval limit of 0.5");
    expect(
      whyShortened(sized({ score: gsm8k(0.9, { limit: 8, samples: 8 }) }), [sized({ score: gsm8k(0.9) })]),
    ).toContain("8 eval samples");
    expect(reasonAt(1000)).toBeNull();
  });

  it("holds a limit against nothing unless every run of the base is without one", () => {
    const limited = sized({ score: gsm8k(0.9, { limit: 1319 }) });
    expect(whyShortened(limited, [])).toBeNull();
    expect(whyShortened(limited, [limited, sized({ score: gsm8k(0.9) })])).toBeNull();
  });

  it("notes an lm-eval limit that the base lacks, unless the registered size is met", () => {
    const score = gsm8k(0.9, { samples: 1000, limit: 1000 });
    const base = [sized({ score: gsm8k(0.9) })];
    expect(whyShortened(sized({ score }), base)).toContain("lm-eval limit of 1000");
    expect(whyShortened(sized({ score }), [sized({ score })])).toBeNull();
    expect(whyShortened(sized({ score, fullSize: { requests: null, samples: 1319 } }), base)).toBeNull();
  });
});
