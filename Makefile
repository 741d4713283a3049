# Each target first installs the Debian or Ubuntu packages that it lacks; SETUP=true skips that.
SETUP ?= scripts/setup.sh

GOLANGCI_LINT_VERSION := 2.15.0
BUF_VERSION := 1.66.0
ISL_VERSION := 0.27
VERSION ?= 0.1.0
TOOLS := $(CURDIR)/build/tools
export PATH := $(TOOLS)/bin:$(PATH)

.PHONY: build demo test lint check-proto check-python tools bench calibrate fuzz proto dist clean

build:
	@$(SETUP) build
	go build -o bin/polly-go ./cmd/polly-go
	@scripts/links.sh bin

demo: build
	@$(SETUP) run
	@scripts/demo.sh bin/polly-go build/demo

test:
	@$(SETUP) run
	go test -timeout 30m ./...

bench:
	@$(SETUP) bench
	go run ./bench $(ARGS)

calibrate:
	@$(SETUP) bench
	go run ./bench -calibrate -scale 0.7 -rounds 3 -repeat 20ms -compile-limit 10s

fuzz:
	@$(SETUP) run
	go run ./test/fuzz $(ARGS)

lint: $(TOOLS)/bin/golangci-lint check-proto check-python
	@$(SETUP) lint
	go vet ./...
	golangci-lint run
	shellcheck scripts/*.sh .ci/run

proto: $(TOOLS)/bin/buf
	@$(SETUP) lint
	cd proto && buf generate

# The Python code depends on the version of protoc, so a test compares what it defines instead.
check-proto: $(TOOLS)/bin/buf
	@$(SETUP) lint
	cd proto && buf lint && buf generate -o ../build/_generated/proto
	for file in build/_generated/proto/pollygo/v1/*.go; do diff -u proto/pollygo/v1/$${file##*/} $$file || exit 1; done

check-python:
	@$(SETUP) lint
	flake8 --max-line-length=120 --extend-exclude=v1 plugins
	mypy --config-file=plugins/python/pyproject.toml plugins/python/pollygo plugins/examples/python

# With micromamba the packages get an isl of their own, which keeps small numbers out of GMP and is faster.
dist: $(if $(shell command -v micromamba),$(TOOLS)/isl)
	@$(SETUP) dist
	go build -trimpath -ldflags '-s -w -X main.version=$(VERSION) -r $$ORIGIN/../lib/polly-go' -o build/dist/polly-go ./cmd/polly-go
	scripts/dist.sh build/dist/polly-go $(VERSION) dist $^

$(TOOLS)/isl:
	micromamba create -q -y -p $@ --override-channels -c conda-forge 'isl=$(ISL_VERSION)=imath32*'
	cp "$$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' $@/conda-meta/isl-*.json)/info/licenses/LICENSE" $@

clean:
	rm -rf bin build dist

tools: $(TOOLS)/bin/golangci-lint $(TOOLS)/bin/buf

$(TOOLS)/bin/golangci-lint:
	CGO_ENABLED=0 GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)

# buf takes minutes to compile, so a prebuilt one is preferred.
$(TOOLS)/bin/buf:
ifneq ($(shell command -v micromamba),)
	micromamba create -q -y -p $(TOOLS)/buf --override-channels -c conda-forge buf=$(BUF_VERSION)
	mkdir -p $(@D) && ln -sf ../buf/bin/buf $@
else
	CGO_ENABLED=0 GOBIN=$(@D) go install github.com/bufbuild/buf/cmd/buf@v$(BUF_VERSION)
endif
