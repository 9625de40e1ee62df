-- DropIndex
DROP INDEX "Run_build_hardware_idx";

-- CreateTable
CREATE TABLE "Word" (
    "id" TEXT NOT NULL,
    "word" TEXT NOT NULL,
    "firstDay" TIMESTAMP(3) NOT NULL,
    "lastDay" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Word_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Word_word_idx" ON "Word" USING GIN ("word" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Run_build_startedAt_caseId_verdict_branch_idx" ON "Run"("build", "startedAt", "caseId", "verdict", "branch");

CREATE INDEX "Run_counted_in_build" ON "Run" (build, hardware, verdict, regressed) WHERE experiment IS NULL AND excluded IS NULL;

-- The words of what is already stored
INSERT INTO "Word" (id, word, "firstDay", "lastDay")
SELECT md5(word), word, date_trunc('day', min("startedAt")), date_trunc('day', max("startedAt"))
FROM "Run", unnest((string_to_array(search, ' '))[2:]) word GROUP BY word;
