-- Each run's branch role, by the default settings, and its position in its case's history
ALTER TABLE "Run" ADD COLUMN "branchRole" TEXT, ADD COLUMN "position" TEXT, ADD COLUMN "study" TEXT;
DROP INDEX "Run_caseId_startedAt_id_idx", "Run_caseId_profileKey_startedAt_id_idx", "Run_counted_in_build",
  "Run_scored_startedAt_idx", "Run_family_leansOnPeers_startedAt_idx", "Run_regressed_startedAt_idx",
  "Run_stale_caseId_idx", "Run_experiment_idx";

WITH placed AS (
  SELECT id, "caseId", "startedAt", least("startedAt", min("startedAt")
    FILTER (WHERE build IS NOT NULL AND experiment IS NULL AND excluded IS NULL)
    OVER (PARTITION BY family, build, branch)) AS first
  FROM "Run"),
ranked AS (
  SELECT *, rank() OVER (PARTITION BY "caseId" ORDER BY "startedAt")
    <> rank() OVER (PARTITION BY "caseId" ORDER BY first, "startedAt") AS moved
  FROM placed),
marked AS (SELECT id, first, bool_or(moved) OVER (PARTITION BY "caseId") AS reordered FROM ranked)
UPDATE "Run" SET
  "branchRole" = CASE WHEN branch IN ('main', 'master') THEN 'main' WHEN branch ~ '^release[/-]' THEN 'release' ELSE 'other' END,
  position = to_char(first, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') || to_char("startedAt", 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
  -- Every point of a sweep now has the sweep's score, so that excluding one leaves it.
  scored = scored OR coalesce(detail -> 'scores' <> '[]', FALSE),
  stale = stale OR reordered
FROM marked WHERE marked.id = "Run".id;

ALTER TABLE "Run" ALTER COLUMN "branchRole" SET NOT NULL, ALTER COLUMN "position" SET NOT NULL;
CREATE INDEX "Run_caseId_position_id_idx" ON "Run"("caseId", "position", "id");
CREATE INDEX "Run_caseId_profileKey_position_id_idx" ON "Run"("caseId", "profileKey", "position", "id");
CREATE INDEX "Run_family_build_startedAt_idx" ON "Run"("family", "build", "startedAt");

-- Each of these holds only the runs that its queries ask for, which in all but the first two are few
CREATE INDEX "Run_counted_in_build" ON "Run" (build, hardware, verdict) INCLUDE (regressed, "branchRole", branch, "cutDown", "startedAt")
  WHERE experiment IS NULL AND study IS NULL AND excluded IS NULL;
CREATE INDEX "Run_counted_in_case" ON "Run" ("caseId", "startedAt") INCLUDE (verdict, "branchRole", "cutDown")
  WHERE experiment IS NULL AND study IS NULL AND excluded IS NULL;
CREATE INDEX "Run_evals" ON "Run" ("caseId", "branchRole", md5(branch || ' ' || coalesce("testKey", '') || ' ' || coalesce("modelKey", '')
  || ' ' || coalesce(precision, '') || ' ' || coalesce(framework, '') || ' ' || scored::text
  || coalesce(brief #>> '{gatedScore,task}', '') || '/' || coalesce(brief #>> '{gatedScore,filter}', '')
  || '/' || coalesce(brief #>> '{gatedScore,metric}', '')), position, id) WHERE scored OR kind = 'accuracy';
CREATE INDEX "Run_stale" ON "Run" ("caseId") WHERE stale;
CREATE INDEX "Run_leaning_on_peers" ON "Run" (family, "startedAt") WHERE "leansOnPeers";
CREATE INDEX "Run_regressed" ON "Run" ("startedAt") WHERE regressed;
CREATE INDEX "Run_trials" ON "Run" (experiment) WHERE experiment IS NOT NULL;
CREATE INDEX "Run_in_studies" ON "Run" (study, "startedAt") WHERE study IS NOT NULL;
CREATE INDEX "Run_in_no_tally" ON "Run" (id) WHERE excluded IS NOT NULL OR experiment IS NOT NULL OR study IS NOT NULL
  OR ("cutDown" IS NOT NULL AND verdict IN ('pass', 'unjudged')) OR "branchRole" IN ('other');

ALTER TABLE "PlannedTest" DROP CONSTRAINT "PlannedTest_pkey",
  ADD COLUMN "branch" TEXT NOT NULL DEFAULT '',
  ADD COLUMN "plannedAt" TIMESTAMP(3),
  ADD CONSTRAINT "PlannedTest_pkey" PRIMARY KEY ("build", "hardware", "testKey", "branch");

-- More is now read from the same files, and a history that began before that must not split
ALTER TABLE "Case" ADD COLUMN "study" TEXT, ADD COLUMN "inferred" JSONB, ADD COLUMN "readAs" JSONB;
UPDATE "Case" SET "readAs" = '{}';

ALTER TABLE "Artifact" ADD COLUMN "freed" TEXT;
ALTER TABLE "Waiver" ADD COLUMN "covers" JSONB;

-- The summaries follow from the runs, and the server makes them again
DELETE FROM "Change";
DELETE FROM "Regression";
DELETE FROM "Build";
DELETE FROM "Flake";
ALTER TABLE "Flake" DROP CONSTRAINT "Flake_pkey", ADD COLUMN "branch" TEXT NOT NULL,
  ADD CONSTRAINT "Flake_pkey" PRIMARY KEY ("build", "caseId", "branch");
ALTER TABLE "Change" ALTER COLUMN "since" TYPE TEXT;
ALTER TABLE "Regression" ADD COLUMN "position" TEXT NOT NULL, ALTER COLUMN "recoveredAt" TYPE TEXT;
ALTER TABLE "CaseSummary" ADD COLUMN "failing" TEXT[];
ALTER TABLE "Build" ADD COLUMN "branch" TEXT, ADD COLUMN "branchRole" TEXT NOT NULL, ADD COLUMN "firstAt" TIMESTAMP(3),
  ADD COLUMN "hardware" TEXT[], ADD COLUMN "gaps" JSONB NOT NULL,
  ALTER COLUMN "lastAt" DROP NOT NULL, ALTER COLUMN "receivedAt" DROP NOT NULL;
INSERT INTO "Change" ("caseId", since) SELECT id, '' FROM "Case";
INSERT INTO "Change" (build) SELECT build FROM "Run" WHERE build IS NOT NULL UNION SELECT build FROM "PlannedTest";
