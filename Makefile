# A copy of the source that lies inside another repository must not take that one's version.
git = $(if $(wildcard .git),$(shell git $(1) 2>/dev/null))

VERSION ?= $(or $(call git,describe --tags --match 'v[0-9]*' --always --dirty),dev)
COMMIT ?= $(call git,rev-parse --verify HEAD)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
IMAGE ?= wobump:$(VERSION)
ENGINE ?= $(shell command -v docker || command -v podman || command -v buildah)
HELM ?= $(shell command -v helm)
FUZZTIME ?= 1m
CHAOS_TIME ?= 1m
SEED ?= 1

export CGO_ENABLED := 0
# A release needs -trimpath. Every target has it, so that they share one build cache.
export GOFLAGS := $(strip $(shell go env GOFLAGS 2>/dev/null) -trimpath)

# The Dockerfile has the same flags, so the image and the archives hold the same server.
LDFLAGS = -s -w -X main.version=$(VERSION) -X main.commit=$(COMMIT)

VULNCHECK_VERSION := 1.11.0
LINT_VERSION := 2.12.2
LINT := .tools/golangci-lint-$(LINT_VERSION)/bin/golangci-lint
# golangci-lint caches findings with their absolute paths. In a cache that checkouts share, it looks
# for a nolint comment in the wrong checkout, and fails if that one has been deleted.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/.lint-cache

# The packages in which a test file has a line that matches $(1).
packages-with = $(sort $(dir $(shell grep -rl --include '*_test.go' '$(1)' ./internal ./test)))

.PHONY: bench build dist image release demo demo-real sandbox chaos fuzz lint lint-tools tools c-compiler vulncheck generate clean help
.PHONY: test test-rules test-full test-real test-real-tools test-real-model test-race test-race-stand-ins test-race-postgresql

build: ## Build bin/wobump, bin/wobump-server and bin/wobump-sandbox
	go build -buildvcs=false -ldflags '$(LDFLAGS)' -o bin/wobump ./cmd/wobump
	go build -buildvcs=false -ldflags '$(LDFLAGS)' -o bin/wobump-server ./cmd/server
	go build -buildvcs=false -ldflags '$(LDFLAGS)' -o bin/wobump-sandbox ./cmd/sandbox

dist: ## Write an archive and the provider for each of PLATFORMS, the chart and their checksums to dist/
	$(if $(HELM),,scripts/real-tools helm)
	go run ./scripts/dist -version '$(VERSION)' -ldflags '$(LDFLAGS)' -helm '$(or $(HELM),.tools/real/helm)' $(PLATFORMS)

# Debian 12's buildah, which its podman embeds, does not know $BUILDPLATFORM in a FROM line.
build-platform = $(if $(findstring docker,$(notdir $(ENGINE))),,--build-arg BUILDPLATFORM=linux/$(subst x86_64,amd64,$(subst aarch64,arm64,$(shell uname -m))))

# IMAGE_FLAGS go to the engine: --platform linux/arm64, or --build-arg GO_IMAGE=...
image: ## Build the container image IMAGE with ENGINE: docker, podman or buildah
	$(or $(ENGINE),$(error make image needs docker, podman or buildah; install one, or name it in ENGINE)) build \
		--tag '$(IMAGE)' --build-arg 'VERSION=$(VERSION)' --build-arg 'COMMIT=$(COMMIT)' $(build-platform) $(IMAGE_FLAGS) .

release: dist ## Write what the release workflow signs and publishes to dist/release and dist/image; it needs buildah
	scripts/real-tools buildah syft
	scripts/release '$(VERSION)' '$(IMAGE)' $(filter linux/%,$(PLATFORMS))

demo: build ## Tell a short story with the real server and the stand-ins
	@bin/wobump-sandbox demo --server bin/wobump-server

demo-real: build ## Rotate a real PostgreSQL password with the real Terraform
	@scripts/real-tools terraform postgresql provider-azurerm provider-postgresql
	@bin/wobump-sandbox demo-real --server bin/wobump-server

sandbox: build ## Leave a server with many bindings running, to try the page and the commands on
	@bin/wobump-sandbox run --server bin/wobump-server

test: ## Run the tests that need only Go
	go test ./...
	go -C provider test ./...

PURE = listing renewal manual check start bump follow guard proof agenda status notice verify evidence discover report reread rotation declare \
	record binding code reason ref remote diagnostic plan counter schedule phrase lists

test-rules: ## Run the tables of the pure packages, which must each cover 90% of their own
	@go test -cover $(addprefix ./internal/,$(PURE)) 2>&1 | \
		awk '{ print } !/^ok.*coverage: (9[0-9]|100)\./ { failed = 1 } END { if (failed) print "a pure package fails, or covers under 90%"; exit failed }'

# The suites with real tools have deadlines on the real clock, and often leave a core idle. The two
# others run on a simulated clock, so they can use that time at a low priority without changing their results.
test-full: test test-rules tools c-compiler ## Run all the tests, and install what they lack
	$(MAKE) --jobs 3 --output-sync --no-print-directory test-real-tools test-real-model test-race-stand-ins
	$(MAKE) --no-print-directory test-race-postgresql

test-real: test-real-tools test-real-model ## Run the tests with the real Terraform, PostgreSQL, Kubernetes, buildah and Chromium, and at larger sizes

test-race: test-race-stand-ins test-race-postgresql ## Run the server's tests under the race detector, which needs a C compiler

# -count 1 is there since Go's test cache cannot see which Terraform has run. The packages take
# turns, so that none makes another miss a deadline.
test-real-tools: tools
	go test -tags full -count 1 -p 1 -timeout 20m $(call packages-with,^//go:build full)
	go -C provider test -tags full -count 1 ./...

# At a low priority a test may wait for as long as test-real-tools takes, so its timeout is long.
test-real-model:
	RAPID_CHECKS=40 nice go test -timeout 40m -run TestModel ./internal/app

# Tests that repeat a rotation for every call or month add minutes under the detector, and no new interleavings.
# Tests that count allocations would fail, since it doubles them. Its pointer checks find no races, and are
# slow in SQLite's generated code. The other targets vet the same packages.
race-flags = -race -vet off -gcflags 'modernc.org/...=-d=checkptr=0' -tags full -skip 'AtEveryCall|AYearOf|Allocates'

test-race-stand-ins: c-compiler
	CGO_ENABLED=1 RAPID_CHECKS=4 nice go test $(race-flags) -timeout 40m ./internal/app ./internal/leader ./internal/tfe ./internal/keyvault

test-race-postgresql: c-compiler
	scripts/real-tools postgresql pgbouncer
	CGO_ENABLED=1 RAPID_CHECKS=4 go test $(race-flags) -timeout 15m ./internal/store ./test/leadership

tools: ## Install the programs and providers that test-real needs
	scripts/real-tools terraform tofu postgresql pgbouncer provider-azurerm provider-postgresql provider-random provider-helm provider-google provider-azuread
	scripts/real-tools helm helm-docs kubectl kube-apiserver etcd promtool buildah busybox git chromium

c-compiler:
	@command -v "$$(go env CC)" >/dev/null || { apt-get update && apt-get install -y gcc libc6-dev; } || \
		{ echo 'the race detector needs a C compiler; install gcc or clang' >&2; exit 1; }

# ONLY is a pattern over ingest, react, calls, storm, slots, scale, idle, takeover, audit, survey, discover,
# seed and migrate. SERVER names a binary to measure in place of a new build. SHRINK divides every size, for a quick try.
bench: build ## Measure the server against its targets
	@scripts/real-tools webhook postgresql chromium
	@go test -tags full ./test/bench -run '^$$' -bench '(?i)($(ONLY))' -benchtime 1x -timeout 0 \
		-server '$(abspath $(or $(SERVER),bin/wobump-server))' -shrink $(or $(SHRINK),1)

chaos: ## Run three servers on PostgreSQL under faults for CHAOS_TIME, in the order that SEED gives
	@scripts/real-tools postgresql
	go test -tags full -count 1 -timeout 0 -v ./test/chaos -chaos.time $(CHAOS_TIME) -chaos.seed $(SEED)

# go test fuzzes one target at a time, and would spend a minute on shrinking each new input.
fuzz: ## Try the properties on new cases, then run each fuzz target for FUZZTIME
	RAPID_SEED=0 RAPID_CHECKS=1000 go test -count 1 $(filter-out ./internal/app/,$(call packages-with,rapid.Check))
	RAPID_SEED=0 RAPID_CHECKS=200 go test -count 1 -timeout 30m -run TestModel ./internal/app
	@set -e; for package in $(call packages-with,^func Fuzz); do \
		for target in $$(go test $$package -list '^Fuzz' | grep '^Fuzz'); do \
			echo "$$target in $$package"; \
			go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x; \
		done; \
	done

lint: lint-tools ## Check style, import rules, go.mod, the workflows and the generated files
	go build ./...
	$(LINT) run ./...
	go mod tidy -diff
	cd provider && go build -o /dev/null . && ../$(LINT) run ./... && go mod tidy -diff
	@before=$$(cksum api/api.gen.go) && go generate ./api && [ "$$before" = "$$(cksum api/api.gen.go)" ] || \
		{ echo 'api/api.gen.go could not be generated, or was stale; commit what make generate writes' >&2; exit 1; }
	scripts/generate-deploy --check
	scripts/generate-provider-docs --check
	.tools/real/actionlint .github/workflows/*.yml

lint-tools: $(LINT)
	scripts/real-tools helm helm-docs terraform actionlint

# govulncheck asks Go's vulnerability database, so it is no part of .ci/run.
vulncheck: ## Look for known vulnerabilities in the code that the binaries call
	go run golang.org/x/vuln/cmd/govulncheck@v$(VULNCHECK_VERSION) ./cmd/...
	go -C provider run golang.org/x/vuln/cmd/govulncheck@v$(VULNCHECK_VERSION) .

generate: ## Write the API's types and client, the generated parts of docs/reference, the chart's reference, the kustomize base and the provider's docs
	go generate ./api
	go run ./scripts/reference
	scripts/generate-deploy
	scripts/generate-provider-docs

clean: ## Delete what was built or installed
	rm -rf bin dist .tools

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-10s %s\n", $$1, $$2}' Makefile

# conda-forge has golangci-lint ready-made. Building it takes minutes, but needs only Go.
$(LINT):
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix '$(abspath $(@D)/..)' --override-channels --channel conda-forge golangci-lint=$(LINT_VERSION); \
	else \
		GOBIN='$(abspath $(@D))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); \
	fi
