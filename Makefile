PYTHON ?= python3
BIN := .venv/bin
# Written last, so that an interrupted install is taken up again.
READY := .venv/.installed
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check -c constraints.txt -e ".[book,cluster,dev]"

.PHONY: book test test-site lint install

book: $(READY)
	$(BIN)/cgin book

test: $(READY)
	$(BIN)/python -m pytest

test-site: book
	CGIN_REQUIRE_SITE=1 $(BIN)/python -m pytest tests/test_site.py

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

install: $(READY)

# A sound .venv is kept, as it may hold the CPU build of torch. Any other is made afresh, and
# removed again if the install fails, so that the next try can use another PYTHON.
$(READY): pyproject.toml constraints.txt
	@if $(BIN)/python -c 'import pip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then \
		$(INSTALL); \
	else \
		{ $(PYTHON) -m venv --clear .venv && $(INSTALL); } || { rm -rf .venv; exit 1; }; \
	fi
	touch $@
