#!/bin/sh
# Usage: check_wheel.sh PYTHON, where PYTHON has the checkout installed.
# Installs a wheel with the oldest dependencies that it allows. Away from the checkout, its main job
# must give the same tables as PYTHON's.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source" "$work/elsewhere"
cp -R pyproject.toml README.md LICENSE evenhand sim analysis reports "$work/source"
"$1" - > "$work/oldest.txt" <<'END'
import tomllib
with open("pyproject.toml", "rb") as file:
    print("\n".join(tomllib.load(file)["project"]["dependencies"]).replace(">=", "=="))
END
"$1" -m venv "$work/venv"
"$work/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$work" "$work/source"
"$work/venv/bin/pip" install --quiet --no-compile -c "$work/oldest.txt" "$work"/evenhand-*.whl
rm -rf "$work/source"
cd "$work/elsewhere"
# A user's own files must not shadow the package's stages.
echo 'raise SystemExit("shadowed")' | tee analysis.py sim.py > reports.py

oldest="$work/venv/bin/python"
"$oldest" -m evenhand rules architects --set cat_vp=3 --export mine.xlsx
study="-m evenhand balance architects --games 2000 --players 2,4 --seed 1"
"$oldest" $study --out oldest
"$1" $study --out newest > /dev/null
test -s oldest/report.html
"$oldest" -m evenhand simulate architects --rules mine.xlsx --games 500 --out run > /dev/null
"$oldest" -m evenhand resume run --games 900 > /dev/null
"$1" - <<'END'
from pathlib import Path
import pandas as pd
import evenhand
assert len(evenhand.open_run("run").tables["games"]) == 900
assert set(evenhand.open_run("run").tables["seats"]["vp_cat"]) == {0, 3}
for table in Path("newest/report-tables").iterdir():
    old = pd.read_csv(Path("oldest/report-tables", table.name))
    pd.testing.assert_frame_equal(old, pd.read_csv(table), obj=table.name)
END
