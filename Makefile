PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
OLD_SKLEARN := 1.6.1 1.7.0 1.8.0
# Orange needs an older numpy and pandas. Of its other dependencies, which take a gigabyte, torgerson needs only these.
ORANGE_NEEDS := numpy==2.3.5 pandas==2.3.3 Bottleneck chardet openpyxl openTSNE PyYAML xlrd xlsxwriter

.PHONY: demo test lint peers bench calibrate mutants reports generate

# Judge three implementations. Exit status 1 is a verdict and not an error.
demo: .venv/sklearn.done
	$(BIN)/mdscheck run numpy --strict
	@echo
	$(BIN)/mdscheck run ix --operation classical || test $$? = 1
	@echo
	$(BIN)/mdscheck run sklearn --operation classical || test $$? = 1

test: .venv/test.done
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/test.done .venv/lint.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The libraries under test that pip and npm can install. 'mdscheck targets' says how to get R and Octave.
peers: $(OLD_SKLEARN:%=.envs/sklearn-%/done) .envs/more/done node_modules/@saehrimnir/druidjs .envs/druid-0.7.3/done

bench: .venv/test.done
	status=0; for part in suite data large files reference; do $(BIN)/python tests/benchmarks/bench_$$part.py || status=1; done; exit $$status

calibrate: .venv/test.done
	$(BIN)/python tests/benchmarks/calibrate.py

mutants: .venv/test.done
	$(BIN)/python tests/benchmarks/mutants.py

reports: .venv/test.done peers .envs/r/done .envs/newest/done
	$(BIN)/python tools/publish.py

generate: .venv/test.done
	$(BIN)/python tools/generate.py

.venv/pyvenv.cfg:
	$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/%.done: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -c constraints.txt -e '.[$*]'
	touch $@

.envs/sklearn-%/done: constraints.txt
	$(PYTHON) -m venv $(@D)
	grep -v '^scikit-learn==' constraints.txt > $(@D)/constraints.txt
	$(@D)/$(SCRIPTS)/python -m pip install -q -c $(@D)/constraints.txt scikit-learn==$*
	touch $@

# s_gd2 is built from source, with a C++ compiler. The last import checks the result, and compiles only what is used.
.envs/more/done: constraints.txt
	$(PYTHON) -m venv $(@D)
	grep -v -e '^numpy==' -e '^pandas==' constraints.txt > $(@D)/constraints.txt
	$(@D)/$(SCRIPTS)/python -m pip install -q --no-compile -c $(@D)/constraints.txt igraph rsatoolbox s_gd2 scikit-allel $(ORANGE_NEEDS)
	$(@D)/$(SCRIPTS)/python -m pip install -q --no-compile -c $(@D)/constraints.txt --no-deps Orange3 orange-canvas-core
	PYTHONDONTWRITEBYTECODE= $(@D)/$(SCRIPTS)/python -c 'import allel, igraph, Orange.projection.manifold, rsatoolbox, s_gd2'
	touch $@

# The published reports use a newer R than Debian's. This needs micromamba, and takes 1.4 GB.
.envs/r/done:
	micromamba create -y -q -p "$(CURDIR)/$(@D)" -c conda-forge r-base=4.5 r-jsonlite r-vegan r-ape r-ade4 r-mass
	touch $@

# They also use the newest scikit-learn, SciPy and scikit-bio, which need a newer Python than the project does.
.envs/newest/done:
	micromamba create -y -q -p "$(CURDIR)/$(@D)" -c conda-forge python=3.13 pip
	$(@D)/bin/python -m pip install -q scikit-learn==1.10.0 scipy==1.18.1 scikit-bio==0.7.4
	touch $@

# A release that the adapter cannot call.
.envs/druid-0.7.3/done:
	npm install --no-save --no-package-lock --no-audit --no-fund --prefix $(@D) @saehrimnir/druidjs@0.7.3
	touch $@

node_modules/@saehrimnir/druidjs:
	npm install --no-save --no-package-lock --no-audit --no-fund --prefix . @saehrimnir/druidjs@0.9.0
