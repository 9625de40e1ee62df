-- AlterTable
ALTER TABLE "CaseSummary" ADD COLUMN     "search" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "noise" JSONB;

-- CreateTable
CREATE TABLE "Flake" (
    "build" TEXT NOT NULL,
    "caseId" TEXT NOT NULL,
    "passed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "lastAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Flake_pkey" PRIMARY KEY ("build","caseId")
);

-- CreateIndex
CREATE INDEX "Run_kind_startedAt_idx" ON "Run"("kind", "startedAt");

-- CreateIndex
CREATE INDEX "Run_precision_startedAt_idx" ON "Run"("precision", "startedAt");

-- CreateIndex
CREATE INDEX "Run_framework_startedAt_idx" ON "Run"("framework", "startedAt");

-- CreateIndex
CREATE INDEX "Run_isl_osl_startedAt_idx" ON "Run"("isl", "osl", "startedAt");

-- The server fills in the new summaries. With a time after every run, it reads no history again.
INSERT INTO "Change" ("caseId", since) SELECT id, now() + interval '1000 years' FROM "CaseSummary";
INSERT INTO "Change" (build) SELECT name FROM "Build";
