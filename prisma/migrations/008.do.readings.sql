-- Earlier runs keep a null, and their brief is read in its place.
ALTER TABLE "Run" ADD COLUMN "readings" TEXT;
-- It stays in the row, so that reading a history looks nothing up.
ALTER TABLE "Run" ALTER COLUMN "readings" SET STORAGE MAIN;

-- Unpacking a sample of these was nine tenths of an ANALYZE, which holds up every query of the embedded database.
ALTER TABLE "Run"
  ALTER COLUMN "brief" SET STATISTICS 0,
  ALTER COLUMN "readings" SET STATISTICS 0,
  ALTER COLUMN "detail" SET STATISTICS 0,
  ALTER COLUMN "basis" SET STATISTICS 0,
  ALTER COLUMN "timeline" SET STATISTICS 0,
  ALTER COLUMN "serverMetrics" SET STATISTICS 0,
  ALTER COLUMN "latencies" SET STATISTICS 0,
  ALTER COLUMN "mend" SET STATISTICS 0,
  ALTER COLUMN "judgements" SET STATISTICS 0,
  ALTER COLUMN "peerNoise" SET STATISTICS 0,
  ALTER COLUMN "noise" SET STATISTICS 0,
  ALTER COLUMN "judgedWith" SET STATISTICS 0;
ALTER INDEX "Run_by_output_throughput" ALTER COLUMN 1 SET STATISTICS 0;
ALTER INDEX "Run_by_ttft" ALTER COLUMN 1 SET STATISTICS 0;
ALTER INDEX "Run_by_tpot" ALTER COLUMN 1 SET STATISTICS 0;
ALTER INDEX "Run_by_e2e" ALTER COLUMN 1 SET STATISTICS 0;
ALTER INDEX "Run_by_score" ALTER COLUMN 1 SET STATISTICS 0;
ALTER INDEX "Run_evals" ALTER COLUMN 3 SET STATISTICS 0;
