-- CreateTable
CREATE TABLE "Upload" (
    "id" TEXT NOT NULL,
    "receivedAt" TIMESTAMP(3) NOT NULL,
    "postedBy" TEXT NOT NULL,
    "fields" JSONB NOT NULL,
    "limits" JSONB NOT NULL,
    "files" JSONB NOT NULL,
    "answer" JSONB NOT NULL,
    "lateFor" TEXT,

    CONSTRAINT "Upload_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Artifact" (
    "sha256" TEXT NOT NULL,
    "bytes" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "droppedAt" TIMESTAMP(3),

    CONSTRAINT "Artifact_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "Case" (
    "id" TEXT NOT NULL,
    "fields" JSONB NOT NULL,
    "modelKey" TEXT,
    "hardware" TEXT,
    "kind" TEXT NOT NULL,
    "isl" INTEGER,
    "osl" INTEGER,
    "concurrency" INTEGER,
    "precision" TEXT,
    "framework" TEXT,
    "mergedInto" TEXT,

    CONSTRAINT "Case_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "uploadId" TEXT NOT NULL,
    "slot" TEXT NOT NULL,
    "caseId" TEXT NOT NULL,
    "receivedAt" TIMESTAMP(3) NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "modelKey" TEXT,
    "hardware" TEXT,
    "kind" TEXT NOT NULL,
    "isl" INTEGER,
    "osl" INTEGER,
    "concurrency" INTEGER,
    "precision" TEXT,
    "framework" TEXT,
    "build" TEXT,
    "branch" TEXT NOT NULL,
    "testKey" TEXT,
    "experiment" TEXT,
    "verdict" TEXT NOT NULL,
    "search" TEXT NOT NULL,
    "namesCase" BOOLEAN NOT NULL,
    "scored" BOOLEAN NOT NULL,
    "family" TEXT NOT NULL,
    "profileKey" TEXT NOT NULL,
    "brief" JSONB NOT NULL,
    "detail" JSONB NOT NULL,
    "basis" JSONB NOT NULL,
    "timeline" JSONB,
    "mend" JSONB NOT NULL DEFAULT '{}',
    "excluded" TEXT,
    "stale" BOOLEAN NOT NULL DEFAULT true,
    "judgements" JSONB NOT NULL DEFAULT '[]',
    "regressed" BOOLEAN NOT NULL DEFAULT false,
    "cutDown" TEXT,
    "peerNoise" JSONB,
    "leansOnPeers" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Finding" (
    "runId" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "leads" BOOLEAN NOT NULL,
    "message" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("runId","signature")
);

-- CreateTable
CREATE TABLE "FailureNote" (
    "signature" TEXT NOT NULL,
    "bug" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "FailureNote_pkey" PRIMARY KEY ("signature")
);

-- CreateTable
CREATE TABLE "Acceptance" (
    "id" TEXT NOT NULL,
    "runIds" TEXT[],
    "reason" TEXT NOT NULL,
    "bug" TEXT,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Acceptance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "by" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "detail" TEXT NOT NULL,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BaselineRevision" (
    "name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "build" TEXT,
    "author" TEXT NOT NULL,
    "note" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "summary" JSONB NOT NULL,
    "runs" JSONB NOT NULL,
    "leftOut" JSONB NOT NULL,

    CONSTRAINT "BaselineRevision_pkey" PRIMARY KEY ("name","revision")
);

-- CreateTable
CREATE TABLE "PlanRevision" (
    "name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "source" TEXT NOT NULL,
    "entries" JSONB NOT NULL,

    CONSTRAINT "PlanRevision_pkey" PRIMARY KEY ("name","revision")
);

-- CreateTable
CREATE TABLE "PlannedTest" (
    "build" TEXT NOT NULL,
    "hardware" TEXT NOT NULL,
    "testKey" TEXT NOT NULL,

    CONSTRAINT "PlannedTest_pkey" PRIMARY KEY ("build","hardware","testKey")
);

-- CreateTable
CREATE TABLE "Waiver" (
    "id" TEXT NOT NULL,
    "caseId" TEXT,
    "test" TEXT,
    "hardware" TEXT,
    "platform" TEXT,
    "bug" TEXT,
    "reason" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Waiver_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Exemption" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "caseId" TEXT,
    "test" TEXT,
    "hardware" TEXT,
    "reason" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Exemption_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignOff" (
    "id" TEXT NOT NULL,
    "build" TEXT NOT NULL,
    "decision" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "comment" TEXT,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "promotedTo" TEXT,
    "comparison" JSONB NOT NULL,

    CONSTRAINT "SignOff_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "events" TEXT[],
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "webhookId" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "payload" JSONB NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "dueAt" TIMESTAMP(3),
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "deliveredAt" TIMESTAMP(3),
    "lastError" TEXT,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Upload_lateFor_idx" ON "Upload"("lateFor");

-- CreateIndex
CREATE INDEX "Case_modelKey_hardware_idx" ON "Case"("modelKey", "hardware");

-- CreateIndex
CREATE INDEX "Case_mergedInto_idx" ON "Case"("mergedInto");

-- CreateIndex
CREATE INDEX "Run_startedAt_id_idx" ON "Run"("startedAt", "id");

-- CreateIndex
CREATE INDEX "Run_caseId_startedAt_id_idx" ON "Run"("caseId", "startedAt", "id");

-- CreateIndex
CREATE INDEX "Run_caseId_profileKey_startedAt_id_idx" ON "Run"("caseId", "profileKey", "startedAt", "id");

-- CreateIndex
CREATE INDEX "Run_hardware_startedAt_idx" ON "Run"("hardware", "startedAt");

-- CreateIndex
CREATE INDEX "Run_modelKey_startedAt_idx" ON "Run"("modelKey", "startedAt");

-- CreateIndex
CREATE INDEX "Run_family_startedAt_idx" ON "Run"("family", "startedAt");

-- CreateIndex
CREATE INDEX "Run_family_leansOnPeers_startedAt_idx" ON "Run"("family", "leansOnPeers", "startedAt");

-- CreateIndex
CREATE INDEX "Run_build_hardware_idx" ON "Run"("build", "hardware");

-- CreateIndex
CREATE INDEX "Run_testKey_hardware_startedAt_idx" ON "Run"("testKey", "hardware", "startedAt");

-- CreateIndex
CREATE INDEX "Run_verdict_startedAt_idx" ON "Run"("verdict", "startedAt");

-- CreateIndex
CREATE INDEX "Run_regressed_startedAt_idx" ON "Run"("regressed", "startedAt");

-- CreateIndex
CREATE INDEX "Run_scored_startedAt_idx" ON "Run"("scored", "startedAt");

-- CreateIndex
CREATE INDEX "Run_stale_caseId_idx" ON "Run"("stale", "caseId");

-- CreateIndex
CREATE INDEX "Run_experiment_idx" ON "Run"("experiment");

-- CreateIndex
CREATE INDEX "Run_uploadId_idx" ON "Run"("uploadId");

-- CreateIndex
CREATE INDEX "Finding_signature_startedAt_idx" ON "Finding"("signature", "startedAt");

-- CreateIndex
CREATE INDEX "Finding_leads_startedAt_idx" ON "Finding"("leads", "startedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "AuditEvent_subject_idx" ON "AuditEvent"("subject");

-- CreateIndex
CREATE INDEX "SignOff_build_idx" ON "SignOff"("build");

-- CreateIndex
CREATE INDEX "Delivery_dueAt_idx" ON "Delivery"("dueAt");

-- CreateIndex
CREATE INDEX "Delivery_webhookId_topic_idx" ON "Delivery"("webhookId", "topic");

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_uploadId_fkey" FOREIGN KEY ("uploadId") REFERENCES "Upload"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "Case"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;
