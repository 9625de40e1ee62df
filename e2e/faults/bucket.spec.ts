import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { newCluster, ROOT } from "../support/board";
import { folderWith } from "../support/command";
import { bucketClient } from "../support/seaweed";
import { needsCluster } from "../support/test";

needsCluster();

test("a sweep drops a put that was left unfinished, and neither a recent one nor a stored file @long", async () => {
  const env = await newCluster();
  const [Bucket, Prefix] = [env.STRESSBOARD_S3_BUCKET, `${env.STRESSBOARD_S3_PREFIX}/`];
  for (const name of Object.keys(env).filter((each) => each.startsWith("AWS_"))) process.env[name] = env[name];
  const { openBucket } = await import(pathToFileURL(path.join(ROOT, "dist/bucket.mjs")).href);
  const store = openBucket({ name: Bucket, prefix: Prefix, endpoint: env.STRESSBOARD_S3_ENDPOINT, pathStyle: true });
  const client = await bucketClient(env);
  const unfinished = async () => (await client.listMultipartUploads({ Bucket, Prefix })).Uploads ?? [];

  await store.put("whole", path.join(folderWith({ staged: "bytes" }), "staged"));
  const half = { Bucket, Key: `${Prefix}artifacts/half` };
  const { UploadId } = await client.createMultipartUpload(half);
  await client.uploadPart({ ...half, UploadId, PartNumber: 1, Body: "first part" });
  expect(await store.open("half")).toBeNull();

  await store.sweep(new Date(Date.now() - 3_600_000));
  expect(await unfinished()).toHaveLength(1);
  await store.sweep(new Date(Date.now() + 3_600_000));
  expect(await unfinished()).toEqual([]);
  expect(String(await (await store.open("whole")).read(0, 5))).toBe("bytes");
});
