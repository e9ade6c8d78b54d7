#!/bin/sh
# Usage: check_wheel.sh PYTHON. Builds a wheel from a copy of the checkout, and uses it elsewhere.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source" "$work/elsewhere"
cp -R pyproject.toml README.md LICENSE evenhand sim analysis reports "$work/source"
"$1" -m venv "$work/venv"
"$work/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$work" "$work/source"
"$work/venv/bin/pip" install --quiet "$work"/evenhand-*.whl
rm -rf "$work/source"
cd "$work/elsewhere"
# A user's own files must not shadow the package's stages.
echo 'raise SystemExit("shadowed")' | tee analysis.py sim.py > reports.py
"$work/venv/bin/python" -m evenhand balance architects --games 2000 --players 2,4 --out study
test -s study/report.html
