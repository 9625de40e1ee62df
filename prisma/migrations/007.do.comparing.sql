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
