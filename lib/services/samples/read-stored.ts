/** The tasks that a worker does with a stored file of samples. */
import type { SampleMarks } from "@/lib/domain/samples/marks";
import type { SampleText } from "@/lib/domain/samples/samples";
import type { Source } from "@/lib/formats/format";
import { readMarks } from "@/lib/formats/lm-eval/sample-marks";
import { readTexts, type WantedTexts } from "@/lib/formats/lm-eval/sample-text";
import { openSource } from "@/lib/formats/text/source";
import { openArtifact } from "@/lib/store/artifacts/files";

async function open(sha256: string): Promise<Source> {
  const file = await openArtifact(sha256);
  return openSource(sha256, file.index.bytes, () => file.blocksFrom(0));
}

export async function markSamples(sha256: string): Promise<SampleMarks> {
  return readMarks(await open(sha256));
}

export async function readSampleTexts(wanted: WantedTexts & { sha256: string }): Promise<Map<number, SampleText>> {
  return readTexts(await open(wanted.sha256), wanted);
}
