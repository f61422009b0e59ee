PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# The venv's own mpirun and kernprof come first, as they do once it is activated.
IN_VENV := PATH="$(BIN):$$PATH"
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
PYTEST := $(IN_VENV) "$(BIN)/python" -m pytest -n 2 --dist worksteal --timeout 900

# Without cached bytecode, each of the tests' thousands of children compiles pilab again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help install demo test test-all test-pis lint bench site lab figures repair-if-moved

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

install: $(VENV)/.has-pilab ## Make .venv and install pilab in it

demo: install ## Show the whole story: serial, profiled, fixed, parallel, an exercise
	@$(IN_VENV) ACTIVATE="$(VENV)/bin/activate" sh code/demo.sh

test: $(VENV)/.has-test ## Run the tests that need no root and no other program
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/.has-test $(VENV)/.has-dev $(VENV)/.has-lab $(VENV)/.has-pis ## Run every test (see .ci/run)
	$(PYTEST) $(ARGS)

test-pis: $(VENV)/.has-test $(VENV)/.has-dev $(VENV)/.has-pis ## Set up emulated Pis and try them (root; hours)
	$(IN_VENV) "$(BIN)/python" -m pytest tests/pis/scenarios.py --durations=0 -v $(ARGS)

lint: $(VENV)/.has-test $(VENV)/.has-dev $(VENV)/.has-pis ## Run ruff and mypy
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

bench: install ## Measure the speed and memory of the pi programs
	$(IN_VENV) "$(BIN)/python" -m benchmarks.pi_programs $(ARGS)

site: install ## Build the lessons as web pages in site/
	"$(BIN)/pilab" site site $(ARGS)

lab: $(VENV)/.has-lab ## Open the lessons as notebooks
	"$(BIN)/pilab" lab $(ARGS)

figures: $(VENV)/.has-dev ## Draw the figures and screenshots again
	for script in lessons/figures/draw_*.py docs/images/draw_*.py; do $(IN_VENV) "$(BIN)/python" $$script || exit; done

repair-if-moved:
	@test ! -x "$(BIN)/python" || "$(BIN)/python" -I src/pilab/base/moved_clone.py

$(VENV)/.has-pilab: setup.cfg | repair-if-moved
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "pilab needs Python 3.11 or later. Name one: make PYTHON=python3.12 ..."; exit 1; }
	@echo "Installing pilab into $(VENV); this takes about a minute."
	@test -x "$(BIN)/pip" || $(PYTHON) -m venv "$(VENV)"
	@$(PIP) --editable .
	@$(PIP) --only-binary :all: 'numba>=0.60' || echo "Numba has no wheel here; NumPy will do."
	@"$(BIN)/python" -m pilab.mpi.activate
	@"$(BIN)/pilab" init . >/dev/null
	@touch $@

# One stamp for each extra in setup.cfg. The list is read from there, not installed as
# .[extra], which would bring back the mpich wheel that a site has removed.
$(VENV)/.has-%: $(VENV)/.has-pilab
	@echo "Installing the '$*' packages."
	@$(PIP) $$("$(BIN)/python" -c 'import configparser as c; p = c.ConfigParser(); \
	  p.read("setup.cfg"); print(p["options.extras_require"]["$*"])')
	@touch $@
