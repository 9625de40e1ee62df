FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN node scripts/setup.mjs && mkdir /package && npm pack --pack-destination /package

FROM node:22-bookworm-slim
RUN --mount=from=build,source=/package,target=/package \
    npm install --global /package/stressboard-*.tgz && npm cache clean --force && install -d -o node -g node /data
USER node
ENV HOST=0.0.0.0 PORT=3000 STRESSBOARD_DATA=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/v1/health`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["stressboard"]
CMD ["serve"]
