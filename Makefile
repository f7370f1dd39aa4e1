export CGO_ENABLED := 0

LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
SYSTEMS := linux windows darwin

.PHONY: build demo test test-race bench lint cross generate clean

build:
	go build -trimpath -ldflags '-s -w' -o bin/dextra ./cmd/dextra

# The demo gets a home folder of its own, so that the editor keeps nothing in yours.
demo:
	@scripts/deps.sh demo
	@$(MAKE) --no-print-directory build
	go build -o bin/demo ./examples/demo
	@mkdir -p out; home=$$(mktemp -d); trap 'rm -rf "$$home"' EXIT; \
	env -i HOME="$$home" PATH="$$PATH" bin/dextra desktop run --size 1280x720 -- bin/demo bin/dextra "$(CURDIR)/out/demo.png"

# One package at a time: several start desktops, and apps that are starved of the processor miss input.
test:
	@scripts/deps.sh test
	go test -count=1 -p 1 ./...

test-race:
	@scripts/deps.sh test
	CGO_ENABLED=1 DEXTRA_TEST_RACE=1 go test -race -count=1 -p 1 ./...

bench:
	@scripts/deps.sh bench
	@$(MAKE) --no-print-directory build
	go run ./bench $(BENCH_FLAGS)

bin/golangci-lint: Makefile
	GOBIN="$(CURDIR)/bin" go install $(LINTER)

lint: bin/golangci-lint
	bin/golangci-lint run ./...
	for system in $(SYSTEMS); do GOOS=$$system go vet ./... || exit 1; done

cross:
	for system in $(SYSTEMS); do for arch in amd64 arm64; do \
		GOOS=$$system GOARCH=$$arch go build -trimpath -ldflags '-s -w' -o out/$$system-$$arch/ ./cmd/dextra || exit 1; \
	done; done

# Rewrites the golden schemas and docs/tools.md from the tools' definitions.
generate:
	DEXTRA_UPDATE=1 go test -count=1 ./internal/mcpserver ./internal/tools -run 'Golden|Reference'

clean:
	rm -rf bin out
