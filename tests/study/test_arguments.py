"""Public functions say what each argument is, and refuse one of the wrong type by its name."""

import inspect
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from tests.support import files_in

PUBLIC = {
    name: each
    for home in (evenhand, evenhand.bots)
    for name in home.__all__
    if inspect.isfunction(each := getattr(home, name))
}
simulate = partial(evenhand.simulate, "trawl", games=5, out="run")


@pytest.mark.parametrize("name", PUBLIC)
def test_every_parameter_is_documented(name):
    described = re.findall(r"(?m)^    (\w+): \S", inspect.getdoc(PUBLIC[name]))
    assert sorted(described) == sorted(inspect.signature(PUBLIC[name]).parameters)


@pytest.mark.parametrize("name", PUBLIC)
def test_every_parameter_refuses_a_wrong_type(name):
    signature = inspect.signature(PUBLIC[name])
    needed = {
        key: "trawl" for key, each in signature.parameters.items() if each.default is each.empty
    }
    for key, each in signature.parameters.items():
        wrong = (object(),) if each.kind is each.VAR_POSITIONAL else object()
        call = inspect.BoundArguments(signature, needed | {key: wrong})
        with pytest.raises(InputError, match=f"^{key}: must be "):
            PUBLIC[name](*call.args, **call.kwargs)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "wrong",
    [
        {"bots": 5},
        {"bots": ["standard", None]},
        {"rules": 5},
        {"set": {1: 2}},
        {"games": True},
        {"games": float("nan")},
        {"games": 16**5000},
        {"seed": 16**5000},
        {"players": [16**5000]},
        {"players": range(10**18)},
        {"tolerance": 16**5000},
        {"precision": 1j},
        {"set": {"rounds": 16**5000}},
        {"out": b"run"},
        {"out": "a\0b"},
        {"rules": "n" * 300},
        {"deal": {"boat": 5}},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_value_that_makes_no_sense_is_an_input_error(wrong):
    with pytest.raises(InputError):
        simulate(**wrong)
    assert not list(Path().iterdir())


def test_no_game_is_an_input_error():
    with pytest.raises(InputError, match="game: must be text, a path or a GameSpec, not None"):
        evenhand.simulate(None)


def test_only_true_overwrites():
    simulate()
    before = files_in("run")
    for no in ("no", "False", [False]):
        with pytest.raises(InputError, match="overwrite: must be True or False"):
            simulate(overwrite=no)
    assert files_in("run") == before


def test_values_from_numpy_and_pandas_are_taken():
    bots = pd.Series(["random", "standard"])
    run = simulate(players=np.array([2]), seed=np.int64(3), bots=bots, overwrite=np.True_)
    assert (run.seed, set(run.tables["bots"]["bot"])) == (3, set(bots))
