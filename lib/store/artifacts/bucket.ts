// Built as a bundle of its own, and loaded only when a bucket is configured: the AWS SDK is slow to load.
import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import {
  AbortMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  type GetObjectCommandOutput,
  ListMultipartUploadsCommand,
  ListObjectsV2Command,
  ListPartsCommand,
  NoSuchKey,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { errorCode, isProblem, messageOf, Problem } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import type { Backend, BucketSettings } from "./backend";

/** Enough for the index of all but the largest files, and for the whole of a small one. */
const TAIL_BYTES = 64 << 10;
const PART_BYTES = 8 << 20;

function causeOf(error: unknown): string {
  return error instanceof S3ServiceException ? error.name : (errorCode(error) ?? clip(messageOf(error), 120));
}

function unavailable(error: unknown): never {
  // An error with a path is from the staged file, not from the bucket.
  if (isProblem(error) || (error instanceof Error && "path" in error)) throw error;
  throw new Problem(
    503,
    `The artifact store cannot be used just now (${causeOf(error)}). Send this again shortly; a retry is safe.`,
  );
}

function bytesOf({ Body }: GetObjectCommandOutput): Promise<Buffer> {
  return buffer(Body as Readable).catch(unavailable);
}

function wholeSizeOf({ ContentRange, ContentLength }: GetObjectCommandOutput): number {
  return Number(ContentRange?.split("/")[1] ?? ContentLength);
}

export function openBucket({ name: Bucket, prefix, endpoint, pathStyle }: BucketSettings): Backend {
  // The SDK is bundled, so its notice about the Node that later releases will need is of no use to an operator.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const client = new S3Client({
    region: process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || "us-east-1",
    endpoint,
    forcePathStyle: pathStyle,
    // Many S3-compatible servers lack the newer checksums. The signature already covers each part's bytes.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    // A download holds its socket for as long as its reader takes, so the default of 50 could starve uploads.
    requestHandler: {
      connectionTimeout: 5000,
      socketTimeout: 60_000,
      httpAgent: { maxSockets: 1000 },
      httpsAgent: { maxSockets: 1000 },
    },
  });
  const Prefix = `${prefix}artifacts/`;
  const objectOf = (sha256: string): { Bucket: string; Key: string } => ({ Bucket, Key: Prefix + sha256 });

  /** A missing bucket is a 404 too, and must not pass for a missing file. */
  function get(sha256: string, Range: string): Promise<GetObjectCommandOutput | null> {
    return client
      .send(new GetObjectCommand({ ...objectOf(sha256), Range }))
      .catch((error: unknown) => (error instanceof NoSuchKey ? null : unavailable(error)));
  }

  return {
    async put(sha256, stagedFile) {
      const Body = createReadStream(stagedFile, { highWaterMark: 1 << 20 });
      await new Upload({ client, params: { ...objectOf(sha256), Body }, partSize: PART_BYTES, queueSize: 2 })
        .done()
        .catch(unavailable)
        .finally(() => Body.destroy());
    },

    async open(sha256) {
      const end = await get(sha256, `bytes=-${TAIL_BYTES}`);
      if (!end) return null;
      const [size, tail] = [wholeSizeOf(end), await bytesOf(end)];
      return {
        size,
        async read(offset, length) {
          const inTail = offset - (size - tail.length);
          if (inTail >= 0) return tail.subarray(inTail, inTail + length);
          const part = await get(sha256, `bytes=${offset}-${offset + length - 1}`);
          const bytes = part && (await bytesOf(part));
          // Another release may pack the same bytes differently, and then the index that was read no longer fits.
          if (!part || wholeSizeOf(part) !== size || bytes?.length !== length)
            throw new Problem(503, "The stored file changed while it was being read. Send this again.");
          return bytes;
        },
      };
    },

    async drop(sha256) {
      await client.send(new DeleteObjectCommand(objectOf(sha256))).catch(unavailable);
    },

    async check() {
      await client.send(new ListObjectsV2Command({ Bucket, Prefix, MaxKeys: 1 })).catch((error: unknown) => {
        throw new Problem(
          503,
          `Cannot use the bucket ${Bucket} (${causeOf(error)}), so check that it exists, and STRESSBOARD_S3_ENDPOINT, AWS_REGION and the AWS credentials.`,
        );
      });
    },

    async sweep(before) {
      const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix }));
      for (const { Key, UploadId, Initiated } of Uploads) {
        const upload = { Bucket, Key, UploadId };
        // SeaweedFS does not say when an upload began, but its first part does.
        const began =
          Initiated ?? (await client.send(new ListPartsCommand({ ...upload, MaxParts: 1 }))).Parts?.[0]?.LastModified;
        if (began && began < before) await client.send(new AbortMultipartUploadCommand(upload));
      }
    },
  };
}
