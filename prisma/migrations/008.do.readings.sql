-- Earlier runs keep a null, and their brief is read in its place.
ALTER TABLE "Run" ADD COLUMN "readings" TEXT;
-- It stays in the row, so that reading a history looks nothing up.
ALTER TABLE "Run" ALTER COLUMN "readings" SET STORAGE MAIN;
