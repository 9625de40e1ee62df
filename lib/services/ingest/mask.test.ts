import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets, WINDOW } from "./mask";

function masked(bytes: Buffer, cuts: number[] = []) {
  const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  const chunks = edges.slice(1).map((end, at) => bytes.subarray(edges[at], end));
  return buffer(maskSecrets(Readable.from(chunks), () => {}));
}

test.each(["utf8", "utf16le"] as const)("in %s, the result is the same however the stream is cut", (encoding) => {
  const line = (secret: string) =>
    `é --api-key '${secret}' \x1b[32mhttps://ci:${secret}@host\x1b[0m {"token": "${secret}"}\r\n`;
  // Secrets lie so close together that every window's edge falls in or beside one.
  const file = (secret: string) => Buffer.from(`\ufeff${line(secret).repeat(WINDOW / 64)}`, encoding);
  const [bytes, wanted] = [file("s3cr3t-Value-0123456789"), file("<redacted>")];
  const cuts = fc.array(fc.oneof(fc.nat(bytes.length), fc.integer({ min: WINDOW, max: WINDOW + 200 })), {
    minLength: 1,
    maxLength: 8,
  });
  return fc.assert(
    fc.asyncProperty(cuts, async (places) => (await masked(bytes, places)).equals(wanted)),
    { seed: 1, numRuns: 12, endOnFailure: true },
  );
});

test("bytes with no secret come through unchanged, text or not", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff]),
      fc.uint8Array({ maxLength: 300, size: "max" }),
      async (mark, rest) => {
        const bytes = Buffer.from([...mark, ...rest]);
        return (await masked(bytes, [1])).equals(bytes);
      },
    ),
    { seed: 1 },
  ));

test("bytes beside a secret are kept, even where they are not UTF-8", async () => {
  const file = (secret: string) => Buffer.from(`\xff\x00\xe9\r\napi_key=${secret}\n\x80`, "latin1");
  expect(await masked(file("hunter2"))).toEqual(file("<redacted>"));
});

test("a masked XML report has no stray bracket", async () => {
  expect(String(await masked(Buffer.from("<a>api_key=hunter2</a>")))).toBe("<a>api_key=[redacted]</a>");
});
