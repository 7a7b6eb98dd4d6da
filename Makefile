# `make generate` needs only Rust. `make test` also installs, into .tools/, the programs that are not on PATH.

export PATH := $(PATH):$(CURDIR)/.tools/bin
export CHECKPOINT_DISABLE := 1

# program=conda-forge package
TOOLS := etcd=etcd=3.4.16 kube-apiserver=kubernetes-server=1.34.3 kubectl=kubernetes-client=1.34.3 \
	tofu=opentofu=1.11.5 helm=kubernetes-helm=4.2.0 go=go-nocgo=1.26.3 jq=jq=1.8.1
lint: TOOLS := gofmt=go-nocgo=1.26.3 shellcheck=shellcheck=0.11.0
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
GO_MODULES := templates/go generated/terraform

CRDSMITH := cargo run --quiet --package crdsmith-generator --
WITH_SERVER = server=$$(.ci/kube-apiserver $(KUBERNETES)) && PATH=$$server:$$PATH

.PHONY: generate check test test-fast lint tools conformance bench core-types builtin-kinds

generate:
	$(CRDSMITH) generate

check:
	$(CRDSMITH) check

test: tools
	cargo fetch --locked
	cargo test --workspace
	cargo test --workspace --test released-api
	for module in $(GO_MODULES); do (cd $$module && TF_ACC=1 go test -timeout 30m ./...) || exit; done

# The Rust tests that need no server, CLI tool or Go.
test-fast:
	.ci/test-fast

lint: tools
	cargo fmt --all --check
	shellcheck .ci/*
	cargo clippy --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --all-features --package crdsmith --package crdsmith-schemas
	@unformatted=$$(gofmt -l $(GO_MODULES) tests/fixtures) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	for module in $(GO_MODULES) tests/fixtures/examples-in-go tests/fixtures/docs/jsonschema; do (cd $$module && go vet ./...) || exit; done

# The slow tests. Those on real CRDs run only with CORPUS=<folder>; ONLY=<filters> picks some by name, and
# SKIP=<filters> leaves some out. KUBERNETES=<release> gets that release's server, and runs the tests that compare with it.
conformance: tools
ifdef KUBERNETES
	$(WITH_SERVER) CASES=$(or $(CASES),3000) CEL_BATCHES=$(or $(CEL_BATCHES),10) cargo test --workspace --test e2e -- \
		--include-ignored $(addprefix --skip ,$(SKIP)) $(or $(ONLY),server::differential:: cel_differential:: on_any_release::)
else
	$(if $(CORPUS),CORPUS=$(abspath $(CORPUS))) cargo test --workspace --test e2e -- --ignored $(if $(CORPUS),,--skip corpus::) \
		$(addprefix --skip ,$(SKIP)) $(ONLY)
endif

bench: TOOLS += terraform-provider-kubernetes=terraform-provider-kubernetes=3.1.0
bench: tools
	cargo build --release --workspace --bin crdsmith --bin bench
	$(TARGET_DIR)/release/bench $(ONLY)

# Reads the facts on Kubernetes' own types from the newest server.
core-types: KUBERNETES ?= 1.37
core-types: tools
	$(WITH_SERVER) cargo run --quiet --package crdsmith-tests --bin core-types > $(TARGET_DIR)/core-types.json
	mv $(TARGET_DIR)/core-types.json schemas/src/core_types/table.json

# Reads the facts on built-in kinds from one release's server, and keeps those of the others.
builtin-kinds: KUBERNETES ?= 1.37
builtin-kinds: tools
	$(WITH_SERVER) cargo run --quiet --package crdsmith-tests --bin builtin-kinds schemas/src/validator/builtin/facts.tsv

tools:
	@missing=; for tool in $(TOOLS); do \
		program=$${tool%%=*}; \
		command -v $$program >/dev/null || ls .tools/conda-meta/$$program-[0-9]* >/dev/null 2>&1 || missing="$$missing $${tool#*=}"; \
	done; \
	test -n "$$missing" || exit 0; \
	installer=$$(command -v micromamba || command -v mamba || command -v conda) || { \
		echo "error: the tests need these conda-forge packages:$$missing" >&2; \
		echo "help: put their programs on PATH, or install micromamba, mamba or conda and run make again" >&2; exit 1; }; \
	verb=create; test ! -d .tools/conda-meta || verb=install; \
	echo "Installing$$missing into .tools"; \
	"$$installer" $$verb --yes --quiet --prefix "$(CURDIR)/.tools" --override-channels --channel conda-forge $$missing
