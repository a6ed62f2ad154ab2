# Every target makes .venv first if it is missing. `make help` lists them.
PYTHON ?= python3
CONSTRAINTS ?= constraints.txt
PY = .venv/bin/python
INSTALL = $(PYTHON) tools/install.py --constraints "$(CONSTRAINTS)"
ACTIVE = PATH="$(CURDIR)/.venv/bin:$$PATH"
# Without Quarto, nbdev would install it with sudo. micromamba can put it in the checkout instead.
QUARTO_ENV = $(if $(shell command -v quarto),,.quarto-env)
NBDEV = $(ACTIVE) $(if $(QUARTO_ENV),micromamba run -p "$(CURDIR)/$(QUARTO_ENV)")
TORCHCELL = .peers/torchcell-1.8.4-py3-none-any.whl

.PHONY: help demo tour test test-all lint bench docs check-site install install-dev
.NOTPARALLEL:

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{printf "make %-12s %s\n", $$1, $$2}'

demo: install ## Run a whole study on a simulated cell
	@.venv/bin/cellmask demo

tour: ## Open the tour, nbs/index.ipynb, in JupyterLab; LAB=flags go to it
	@$(INSTALL) --extra lab
	@$(ACTIVE) jupyter lab $(LAB) --allow-root --ServerApp.root_dir=. nbs/index.ipynb

test: install-dev ## Run the notebooks' tests; NBS=pattern picks some
	@$(PY) tools/run_tests.py $(NBS)

test-all: install-dev ## The same, with the slow cells
	@$(PY) tools/run_tests.py --slow $(NBS)

lint: install-dev ## Run ruff and mypy, and check that the export matches the notebooks
	$(PY) -m ruff check
	$(PY) -m ruff format --check
	$(PY) -m mypy
	$(PY) tools/check_sync.py

bench: install-dev $(TORCHCELL) .peers/cells ## Run the benchmarks and store their outputs; BENCH=pattern picks some
	@failed=; for notebook in nbs/benchmarks/*$(BENCH)*.ipynb; do \
		test -f "$$notebook" || { echo "no benchmark matches '$(BENCH)'" >&2; exit 1; }; \
		echo "$$notebook"; $(PY) tools/edit.py run "$$notebook" || failed="$$failed $$notebook"; \
	done; test -z "$$failed" || { echo "failed:$$failed" >&2; exit 1; }

docs: install-dev $(QUARTO_ENV) ## Build docs/ and README.md from the notebooks
	rm -rf _proc
	$(NBDEV) nbdev_readme
	$(NBDEV) nbdev_docs

check-site: install-dev ## Open every page of docs/ in headless Chromium
	$(PY) tools/check_site.py

install: ## Make .venv with the run-time dependencies
	@$(INSTALL)

install-dev: ## Make .venv with the development tools too
	@$(INSTALL) --extra dev

.quarto-env:
	@command -v micromamba >/dev/null || { echo "Install Quarto: https://quarto.org/docs/get-started/" >&2; exit 1; }
	micromamba create -y -p "$(CURDIR)/$@" -c conda-forge quarto

# The benchmarks load torchcell's files by path, so its own requirements do not apply.
$(TORCHCELL):
	$(PY) -m pip download --no-deps --only-binary :all: --ignore-requires-python -d .peers torchcell==1.8.4

# scanpy, cell-eval and GEARS, with only what they import beyond .venv: no second torch.
.peers/cells:
	$(PY) -m pip install --no-deps --target $@ scanpy==1.11.5 cell-eval==0.8.2 cell-gears==0.1.2 \
		seaborn statsmodels patsy dcor array-api-compat pdex numba-mwu adjustpy pyarrow \
		polars==2.2.0 polars-runtime-32==2.2.0 legacy-api-wrap session-info2
