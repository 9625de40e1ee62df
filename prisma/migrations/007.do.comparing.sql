-- Regressions are now also found over several nights and cases. They follow from the runs, and the server finds them again
DELETE FROM "Regression";
ALTER TABLE "Regression" ADD COLUMN "confirmedAt" TEXT, ADD COLUMN "acceptedAs" TEXT[], ADD COLUMN "laterBuilds" TEXT[];
CREATE TABLE "Drop" (
  "id" TEXT NOT NULL,
  "caseIds" TEXT[],
  "endedAt" TEXT,
  "detail" JSONB NOT NULL,
  CONSTRAINT "Drop_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Drop_caseIds_idx" ON "Drop" USING GIN ("caseIds");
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
