-- CreateTable
CREATE TABLE "GateRuleRevision" (
    "revision" SERIAL NOT NULL,
    "rules" JSONB NOT NULL,

    CONSTRAINT "GateRuleRevision_pkey" PRIMARY KEY ("revision")
);

-- The rules that are in force now
INSERT INTO "GateRuleRevision" (rules) SELECT value FROM "Setting" WHERE key = 'gateRules';
