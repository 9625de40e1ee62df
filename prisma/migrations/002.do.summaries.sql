CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- CreateTable
CREATE TABLE "CaseSummary" (
    "id" TEXT NOT NULL,
    "recent" DOUBLE PRECISION[],
    "lastLoadAt" TIMESTAMP(3),
    "usableRuns" INTEGER NOT NULL,
    "tests" TEXT[],
    "scored" BOOLEAN NOT NULL,

    CONSTRAINT "CaseSummary_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Change" (
    "id" BIGSERIAL NOT NULL,
    "caseId" TEXT,
    "since" TIMESTAMP(3),
    "build" TEXT,

    CONSTRAINT "Change_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Build" (
    "name" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "lastAt" TIMESTAMP(3) NOT NULL,
    "receivedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Build_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Regression" (
    "caseId" TEXT NOT NULL,
    "firstBadId" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "onset" TEXT NOT NULL,
    "size" DOUBLE PRECISION NOT NULL,
    "recoveredAt" TIMESTAMP(3),
    "runsBefore" INTEGER NOT NULL,
    "episodes" JSONB NOT NULL,

    CONSTRAINT "Regression_pkey" PRIMARY KEY ("caseId","firstBadId")
);

-- CreateTable
CREATE TABLE "FailedSignIn" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "FailedSignIn_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Regression_onset_idx" ON "Regression"("onset");

-- CreateIndex
CREATE INDEX "Run_branch_startedAt_idx" ON "Run"("branch", "startedAt");

-- CreateIndex
CREATE INDEX "Run_concurrency_startedAt_idx" ON "Run"("concurrency", "startedAt");

-- CreateIndex
CREATE INDEX "Run_search_idx" ON "Run" USING GIN ("search" gin_trgm_ops) WITH (gin_pending_list_limit = 512);

-- The numbers that lists sort by
CREATE INDEX "Run_by_output_throughput" ON "Run" (((brief -> 'metrics' ->> 'output_throughput')::float8), "startedAt");
CREATE INDEX "Run_by_ttft" ON "Run" (((brief -> 'metrics' ->> 'ttft.p50')::float8), "startedAt");
CREATE INDEX "Run_by_tpot" ON "Run" (((brief -> 'metrics' ->> 'tpot.p50')::float8), "startedAt");
CREATE INDEX "Run_by_e2e" ON "Run" (((brief -> 'metrics' ->> 'e2e.p50')::float8), "startedAt");
CREATE INDEX "Run_by_score" ON "Run" (((brief -> 'gatedScore' ->> 'value')::float8), "startedAt");

-- The server summarises what is already stored
INSERT INTO "Change" ("caseId", since) SELECT "caseId", min("startedAt") FROM "Run" GROUP BY 1;
INSERT INTO "Change" (build) SELECT DISTINCT build FROM "Run" WHERE build IS NOT NULL;
