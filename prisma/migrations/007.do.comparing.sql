-- Regressions are now also found over several nights and cases. They follow from the runs, and the server finds them again
DELETE FROM "Regression";
ALTER TABLE "Regression" ADD COLUMN "confirmedAt" TEXT, ADD COLUMN "acceptedAs" TEXT[], ADD COLUMN "laterBuilds" TEXT[];
CREATE TABLE "Drop" (
  "id" TEXT NOT NULL,
  "sweep" TEXT NOT NULL,
  "caseIds" TEXT[],
  "endedAt" TEXT,
  "detail" JSONB NOT NULL,
  CONSTRAINT "Drop_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Drop_caseIds_idx" ON "Drop" USING GIN ("caseIds");
CREATE INDEX "Drop_sweep_idx" ON "Drop" ("sweep");
ALTER TABLE "CaseSummary" ADD COLUMN "sweep" TEXT;
CREATE INDEX "CaseSummary_sweep_idx" ON "CaseSummary" ("sweep");
ALTER TABLE "Change" ADD COLUMN "sweep" TEXT;
ALTER TABLE "Run" ADD COLUMN "judgedWith" JSONB;
INSERT INTO "Change" ("caseId", since) SELECT id, '' FROM "Case";

ALTER TABLE "Run" ADD COLUMN "serverMetrics" JSONB;

CREATE TABLE "SavedView" ("id" TEXT NOT NULL, "name" TEXT NOT NULL, "note" TEXT, "query" TEXT NOT NULL,
  "savedBy" TEXT NOT NULL, "savedAt" TIMESTAMP(3) NOT NULL, CONSTRAINT "SavedView_pkey" PRIMARY KEY ("id"));

-- A run in a bisection counts toward nothing, so the indexes of what counts are made again
ALTER TABLE "Run" ADD COLUMN "bisect" TEXT;
DROP INDEX "Run_counted_in_build", "Run_counted_in_case", "Run_in_no_tally";
CREATE INDEX "Run_counted_in_build" ON "Run" (build, hardware, verdict) INCLUDE (regressed, "branchRole", branch, "cutDown", "startedAt")
  WHERE experiment IS NULL AND study IS NULL AND bisect IS NULL AND excluded IS NULL;
CREATE INDEX "Run_counted_in_case" ON "Run" ("caseId", "startedAt") INCLUDE (verdict, "branchRole", "cutDown")
  WHERE experiment IS NULL AND study IS NULL AND bisect IS NULL AND excluded IS NULL;
CREATE INDEX "Run_in_no_tally" ON "Run" (id) WHERE excluded IS NOT NULL OR experiment IS NOT NULL OR study IS NOT NULL
  OR bisect IS NOT NULL OR ("cutDown" IS NOT NULL AND verdict IN ('pass', 'unjudged')) OR "branchRole" IN ('other');
CREATE INDEX "Run_in_bisections" ON "Run" (bisect) WHERE bisect IS NOT NULL;

ALTER TABLE "Artifact" ADD COLUMN "marks" JSONB;
-- What the pictures of a run's requests are drawn from. A reparse fills it for earlier runs.
ALTER TABLE "Run" ADD COLUMN "latencies" JSONB;
CREATE TABLE "TriageNote" ("id" SERIAL NOT NULL, "kind" TEXT NOT NULL, "text" TEXT, "by" TEXT NOT NULL,
  "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP, CONSTRAINT "TriageNote_pkey" PRIMARY KEY ("id"));
CREATE TABLE "NotedCase" ("noteId" INTEGER NOT NULL, "caseId" TEXT NOT NULL, "firstBadId" TEXT NOT NULL,
  "position" TEXT NOT NULL, "latest" TEXT NOT NULL, "previous" TEXT, "next" TEXT, "confirmed" BOOLEAN NOT NULL,
  "changes" JSONB NOT NULL, CONSTRAINT "NotedCase_pkey" PRIMARY KEY ("noteId", "firstBadId"));
ALTER TABLE "NotedCase" ADD CONSTRAINT "NotedCase_noteId_fkey" FOREIGN KEY ("noteId") REFERENCES "TriageNote"("id")
  ON DELETE CASCADE ON UPDATE CASCADE;
CREATE TABLE "Announcement" ("webhookId" TEXT NOT NULL, "caseId" TEXT NOT NULL, "metric" TEXT NOT NULL,
  "position" TEXT NOT NULL, CONSTRAINT "Announcement_pkey" PRIMARY KEY ("webhookId", "caseId", "metric"));
ALTER TABLE "Announcement" ADD CONSTRAINT "Announcement_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id")
  ON DELETE CASCADE ON UPDATE CASCADE;
CREATE TABLE "Import" ("uploadId" TEXT NOT NULL, "aliveAt" TIMESTAMP(3) NOT NULL,
  CONSTRAINT "Import_pkey" PRIMARY KEY ("uploadId"));

ALTER TABLE "Token" ADD COLUMN "expiresAt" TIMESTAMP(3), ADD COLUMN "lastUsedAt" TIMESTAMP(3);
CREATE TABLE "Person" ("id" TEXT NOT NULL, "issuer" TEXT, "subject" TEXT, "name" TEXT NOT NULL, "email" TEXT,
  "emailVerified" BOOLEAN NOT NULL, "groups" TEXT[], "assignedRole" TEXT, "lastSignInAt" TIMESTAMP(3),
  CONSTRAINT "Person_pkey" PRIMARY KEY ("id"));
CREATE UNIQUE INDEX "Person_issuer_subject_key" ON "Person" ("issuer", "subject");
CREATE TABLE "Session" ("id" TEXT NOT NULL, "hash" TEXT NOT NULL, "personId" TEXT, "tokenId" TEXT, "configuredToken" TEXT,
  "userAgent" TEXT, "createdAt" TIMESTAMP(3) NOT NULL, "lastUsedAt" TIMESTAMP(3) NOT NULL, "expiresAt" TIMESTAMP(3) NOT NULL,
  CONSTRAINT "Session_pkey" PRIMARY KEY ("id"));
CREATE UNIQUE INDEX "Session_hash_key" ON "Session" ("hash");
ALTER TABLE "Session" ADD CONSTRAINT "Session_personId_fkey" FOREIGN KEY ("personId") REFERENCES "Person"("id")
  ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Session" ADD CONSTRAINT "Session_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "Token"("id")
  ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "LiveRun" ("id" TEXT NOT NULL, "state" TEXT NOT NULL, "postedBy" TEXT NOT NULL, "fields" JSONB NOT NULL,
  "files" JSONB NOT NULL, "status" JSONB NOT NULL, "detail" JSONB, "bytes" BIGINT NOT NULL DEFAULT 0, "alarmed" TEXT[],
  "runIds" TEXT[], "staleRunIds" TEXT[], "refusal" TEXT, "startedAt" TIMESTAMP(3) NOT NULL,
  "updatedAt" TIMESTAMP(3) NOT NULL, "claimedAt" TIMESTAMP(3), CONSTRAINT "LiveRun_pkey" PRIMARY KEY ("id"));
CREATE INDEX "LiveRun_state_startedAt_idx" ON "LiveRun" ("state", "startedAt");
CREATE TABLE "LivePiece" ("liveRunId" TEXT NOT NULL, "number" INTEGER NOT NULL, "file" INTEGER NOT NULL,
  "data" BYTEA NOT NULL, CONSTRAINT "LivePiece_pkey" PRIMARY KEY ("liveRunId", "number"));
-- It is in gzip already
ALTER TABLE "LivePiece" ALTER COLUMN "data" SET STORAGE EXTERNAL;

-- Search finds every finding and request error of a run, where it had only the first finding
UPDATE "Run" SET search = left(search || ' ' || lower((
    SELECT string_agg(text #>> '{}', ' ') FROM jsonb_array_elements(
      jsonb_path_query_array(detail, '$.findings[1 to last].message') || jsonb_path_query_array(detail, '$.errors[*].example')
    ) text)), 4000)
  WHERE detail @? '$.findings[1]' OR detail @? '$.errors[0]';
