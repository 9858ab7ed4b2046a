# GO_IMAGE needs Go, a shell and CA roots at Debian's path. BASE_IMAGE needs nothing.
ARG GO_IMAGE=docker.io/library/golang:1.26
ARG BASE_IMAGE=scratch

# Go cross-compiles, and only this stage runs commands, so no platform needs an emulator.
FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
RUN mkdir -p /rootfs/etc/ssl/certs /rootfs/var/lib/wobump && \
    mkdir -m 1777 /rootfs/tmp && \
    chown 65532:65532 /rootfs/var/lib/wobump && \
    cp /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/certs/
WORKDIR /src
COPY . .
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=dev
ARG COMMIT
RUN --mount=type=cache,target=/go/pkg/mod \
    --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X main.version=$VERSION -X main.commit=$COMMIT" -o /rootfs/wobump-server ./cmd/server && \
    cat LICENSE >/rootfs/LICENSE

FROM $BASE_IMAGE
ARG VERSION=dev
ARG COMMIT
LABEL org.opencontainers.image.title="wobump" \
      org.opencontainers.image.description="Rotates Terraform's write-only secrets when they change in Azure Key Vault" \
      org.opencontainers.image.source="https://github.com/wobump/wobump" \
      org.opencontainers.image.licenses="Apache-2.0" \
      org.opencontainers.image.version="$VERSION" \
      org.opencontainers.image.revision="$COMMIT"
COPY --from=build /rootfs/ /
# The user is a number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /var/lib/wobump
EXPOSE 8080
ENTRYPOINT ["/wobump-server"]
