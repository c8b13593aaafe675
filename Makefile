PYTHON ?= python3
# The public data sets, laid out as docs/rebuilding.md describes.
SETS ?= ../shared/data
RUNS ?= runs

BIN := .venv/bin
LIGHT := .venv/.installed-light
READY := .venv/.installed
AMAZON := $(RUNS)/amazon-prepared
PAIRS := $(RUNS)/pairs
DEMO := $(RUNS)/demo/shop.db
TRAIN := $(BIN)/python -m moeqa.train --config configs/default.yaml --data $(AMAZON) \
	--exclude $(PAIRS)/test_products.txt --test-fold=-1

.PHONY: install demo storefront test lint paper reproduce results benchmark scale soak

install: $(READY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Answering alone. The development install goes on top of it.
$(LIGHT): pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

$(READY): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $(LIGHT) $@

demo: $(LIGHT)
	$(BIN)/moeqa index examples/reviews.csv --store $(DEMO)
	$(BIN)/moeqa ask "Does the battery last long?" --store $(DEMO) --product 1001
	$(BIN)/moeqa ask --questions examples/questions.csv --store $(DEMO)
	@echo 'To see the answer box on a product page (examples/storefront), run: make storefront'

storefront: $(LIGHT)
	$(BIN)/moeqa index examples/reviews.csv --store $(DEMO)
	@echo 'The made-up shop is at http://127.0.0.1:8000. Ctrl-C stops it.'
	$(BIN)/python -m http.server 8000 --bind 127.0.0.1 --directory examples/storefront & \
	trap "kill $$!" EXIT INT TERM; \
	$(BIN)/moeqa serve --store $(DEMO) --public-origin http://127.0.0.1:8000 --log-questions

# Idle torch threads would otherwise spin against the other worker.
test: $(READY)
	OMP_WAIT_POLICY=passive $(BIN)/python -m pytest -n 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(AMAZON)/manifest.json: | $(READY)
	$(BIN)/moeqa prepare --questions $(SETS)/amazon/[qQ][aA]_* --reviews $(SETS)/amazon/reviews_* --out $(AMAZON)

$(PAIRS)/reader.jsonl: | $(READY)
	$(BIN)/python -m data_prep pairs --sets $(SETS) --out $(PAIRS)

paper: $(READY)
	$(BIN)/python -m benchmarks.paper --sets $(SETS) --runs $(RUNS)

reproduce: | $(READY)
	$(BIN)/python -m data_prep autolabeler --sets $(SETS) --out checkpoints/autolabeler.json
	$(BIN)/python -m data_prep question-types --sets $(SETS) --out checkpoints/question_types.json
	$(MAKE) $(AMAZON)/manifest.json $(PAIRS)/reader.jsonl $(RUNS)/general/model.json
	$(TRAIN) --pretrain $(PAIRS) --encoder $(RUNS)/general --reader-base $(RUNS)/general --reader-learning-rate 6e-5 \
		--judged $(PAIRS)/judged.jsonl --verdicts $(PAIRS)/verdicts.jsonl --out checkpoints/default --overwrite
	$(BIN)/python -m data_prep matcher --sets $(SETS) --out checkpoints/default

$(RUNS)/general/model.json: | $(AMAZON)/manifest.json $(PAIRS)/reader.jsonl
	$(TRAIN) --pretrain $(PAIRS)/general --task yes_no --out $(RUNS)/general

results: $(AMAZON)/manifest.json $(PAIRS)/reader.jsonl
	$(BIN)/python -m benchmarks.quality --sets $(SETS) --runs $(RUNS)

benchmark: $(AMAZON)/manifest.json
	$(BIN)/python -m benchmarks.speed --sets $(SETS) --runs $(RUNS)

scale: $(READY)
	$(BIN)/python -m benchmarks.scale --sets $(SETS) --runs $(RUNS)

soak: $(READY)
	$(BIN)/python -m benchmarks.soak
