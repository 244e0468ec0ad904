#!/usr/bin/env bash
# Makes an environment, then lints, checks types and imports, and runs the tests.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")"
# The tests start hundreds of processes, each of which would compile the source again.
unset PYTHONDONTWRITEBYTECODE
python3 -m venv .venv-test
. .venv-test/bin/activate
# First and alone, so that no other package chooses which PyTorch is installed.
pip install --quiet torch==2.13.0
pip install --quiet --editable ".[dev]"
ruff check .
ruff format --check .
mypy
lint-imports --no-cache
OMP_NUM_THREADS=1 pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile "$@"
