# Two servers on PostgreSQL and SeaweedFS. Put the three secrets in .env, as docs/operating.md shows.
name: stressboard

services:
  board:
    build: .
    init: true
    restart: unless-stopped
    deploy:
      replicas: 2
    ports:
      - "127.0.0.1:3000-3001:3000"
    # Time for uploads in flight to finish.
    stop_grace_period: 10m
    environment:
      STRESSBOARD_TOKEN: ${STRESSBOARD_TOKEN:?is the admin token}
      STRESSBOARD_PUBLIC_URL: ${STRESSBOARD_PUBLIC_URL:-}
      DATABASE_URL: postgresql://stressboard:${POSTGRES_PASSWORD:?is needed}@postgres:5432/stressboard
      STRESSBOARD_S3_ENDPOINT: http://s3:8333
      STRESSBOARD_S3_BUCKET: stressboard
      AWS_ACCESS_KEY_ID: stressboard
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?is needed}
    depends_on:
      postgres:
        condition: service_healthy
      bucket:
        condition: service_completed_successfully

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: stressboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?is needed}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "stressboard"]
      interval: 3s
      retries: 20

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -dir=/data -ip=s3 -ip.bind=0.0.0.0 -s3 -volume.max=0 -master.volumeSizeLimitMB=1024 -master.telemetry=false
    environment:
      AWS_ACCESS_KEY_ID: stressboard
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?is needed}
    volumes:
      - artifacts:/data
    healthcheck:
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8333/healthz"]
      interval: 3s
      retries: 40

  # Makes the bucket, since a server refuses to start without it.
  bucket:
    image: chrislusf/seaweedfs:4.18
    entrypoint: ["sh", "-c"]
    command:
      - |
        ask() { echo "$$1" | weed shell -master=s3:9333; }
        ask s3.bucket.list | grep -qw stressboard || ask "s3.bucket.create -name stressboard"
    depends_on:
      s3:
        condition: service_healthy

volumes:
  database:
  artifacts:
