"""`bots learn`, its files, and adapting. Trawl is quick to learn, and the learner is game-blind."""

import hashlib
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import evenhand
from evenhand.execution import checkpoint
from evenhand.experiments.learning import cache, teaching
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import load_bot
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.training import self_play

TRAWL = find_game("trawl")
QUIET = {"players": 2, "seed": 1, "progress": False}
ROUND_GAMES = 6000

CHANGED, TRAWL_ROUNDS = "rounds=3", evenhand.load_rules("trawl")["rounds"]
# A bot that never stops casting then loses nearly every catch.
LONG_TRIPS = {f"boats.{boat}.casts": 12 for boat in evenhand.load_rules("trawl")["boats"]}


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    out = tmp_path_factory.mktemp("learned") / "mine.toml"
    return evenhand.bots.learn("trawl", games=12_000, out=out, **QUIET)


@pytest.fixture
def mine(learned):
    """A copy of its files in the scratch folder. Returns the network's."""
    for path in learned.files.values():
        shutil.copy(path, ".")
    return Path(learned.files["network 1"].name)


@pytest.fixture
def rounds(monkeypatch, tmp_path):
    """The rounds of practice that are played, with nothing adapted in the cache."""
    played, real = [], self_play.train_round
    monkeypatch.setattr(self_play, "train_round", lambda *given: played.append(1) or real(*given))
    monkeypatch.setattr(cache, "cache_root", lambda: tmp_path / "cache")
    return played


@pytest.fixture
def short_rounds(monkeypatch):
    """So that a brief training has several, with as many replicas as a long one."""
    size = self_play.Round(replicas=16, games=ROUND_GAMES)
    monkeypatch.setattr(self_play, "round_of", lambda tables, games: size)


def hashes(source):
    return [network.sha256 for network in load_bot(TRAWL, source).networks]


def test_it_learns_when_to_stop_and_says_so():
    learned = evenhand.bots.learn("trawl", games=60_000, set=LONG_TRIPS, **QUIET)
    curve, (trial,) = learned.tables["curve"], learned.tables["trial"].itertuples()
    assert set(curve["against"]) == {"its self with half the games"}
    assert curve["low"].max() > 0.5
    assert trial.low > 0.45
    assert (trial.against, trial.learned_games) == ("standard", 60_000)
    assert curve["learned_games"].is_monotonic_increasing
    assert "fresh games" in learned.summary[0]
    assert b"<svg" in learned.files["curve"].read_bytes()


def test_the_same_seed_and_games_learn_the_same_network_on_any_workers(no_charts, short_rounds):
    for workers in (1, 2, 5):
        evenhand.bots.learn("trawl", games=9001, out=f"{workers}.toml", workers=workers, **QUIET)
    evenhand.bots.learn("trawl", games=9001, out="other.toml", **QUIET | {"seed": 2})
    assert hashes("1.toml") == hashes("2.toml") == hashes("5.toml") != hashes("other.toml")


def test_a_stopped_learning_resumes_into_the_same_network(monkeypatch, no_charts, short_rounds):
    unbroken = evenhand.bots.learn("trawl", games=30_000, out="whole.toml", **QUIET)
    played, real = [], self_play.train_round

    def third_fails(*given):
        played.append(1)
        if len(played) == 3:
            raise KeyboardInterrupt
        return real(*given)

    monkeypatch.setattr(self_play, "train_round", third_fails)
    monkeypatch.setattr(checkpoint, "FIRST_SAVE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        evenhand.bots.learn("trawl", games=30_000, out="broken.toml", **QUIET)
    resumed = evenhand.resume("broken.toml", progress=False)
    assert hashes("broken.toml") == hashes("whole.toml")
    assert_frame_equal(resumed.tables["curve"], unbroken.tables["curve"])
    assert len(played) == 1 + 30_000 / ROUND_GAMES


def test_on_the_command_line_any_file_name_will_do(command):
    status, out, _ = command("bots learn trawl --minutes 0.01 --players 2-3 --out quick")
    assert status == 0
    assert "Learning curve at 3 players" in out
    assert max(map(len, out.splitlines())) <= 80
    bots = command("simulate trawl --players 2 --games 50 --bots quick,random --json").json()
    assert [row["bot"] for row in bots["tables"]["bots"]] == ["quick", "random"]


def test_it_can_go_on_from_a_bot_and_learn_to_beat_another(mine):
    more = {"from_": "mine.toml", "against": "random", "games": 6000, "out": "more.toml"}
    trial = evenhand.bots.learn("trawl", **more, **QUIET).tables["trial"].set_index("against")
    assert list(trial.index) == ["random", "standard", "mine as it was"]
    assert trial["low"]["mine as it was"] > 0.4
    assert load_bot(TRAWL, "more.toml").networks[0].history.games == 18_000


def test_going_on_from_a_bot_never_writes_a_worse_one(monkeypatch, no_charts):
    evenhand.bots.learn("trawl", games=30_000, set=LONG_TRIPS, out="mine.toml", **QUIET)

    def forgetting(tables, start, *_):
        return start._replace(weights=np.random.default_rng(1).permuted(start.weights))

    monkeypatch.setattr(self_play, "train_round", forgetting)
    more = {"from_": "mine.toml", "games": 100, "set": LONG_TRIPS, "out": "more.toml"}
    result = evenhand.bots.learn("trawl", **more, **QUIET)
    assert hashes("more.toml") == hashes("mine.toml")
    assert "the file keeps the old network" in " ".join(result.summary)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--minutes 1 --games 10", "either --minutes or --games"),
        ("--minutes 0", "--minutes"),
        ("--minutes nan", "--minutes"),
        ("--from standard", "standard is not one"),
        ("--against nobody", "unknown bot"),
    ],
)
def test_bad_options_are_refused(refused, words, cause):
    assert cause in refused(f"bots learn trawl --out x.toml {words}")
    assert not Path("x.toml").exists()


def with_network(data):
    network = Network(hashlib.sha256(data).hexdigest(), data)
    Path(network.file_name).write_bytes(data)
    Path("other.toml").write_text(f'networks = ["{network.sha256}"]')
    return network.file_name


def edited(path, **arrays):
    file = io.BytesIO()
    np.savez(file, **dict(np.load(path)) | arrays)
    return file.getvalue()


def test_a_network_is_known_by_its_weights_however_they_are_zipped(mine):
    rezipped = edited(mine)
    assert rezipped != mine.read_bytes()
    assert Network.in_bytes(rezipped).file_name == mine.name
    assert Network.in_bytes(edited(mine, own=np.load(mine)["own"] + 1)).file_name != mine.name


def test_a_damaged_or_missing_network_is_refused_by_name(mine, refused):
    data = bytearray(mine.read_bytes())
    largest = max(np.load(mine).zip.infolist(), key=lambda part: part.compress_size)
    data[largest.header_offset + largest.compress_size // 2] ^= 1
    mine.write_bytes(data)
    assert f"{mine} is damaged" in refused("simulate trawl --bots mine.toml")
    mine.unlink()
    assert f"{mine}: no such file" in refused("simulate trawl --bots mine.toml")


def test_a_network_for_another_game_is_refused_by_name(mine, refused):
    assert "a bot for 'trawl'" in refused("simulate trajan --bots mine.toml")
    name = with_network(mine.read_bytes())
    assert f"{name} is a network for 'trawl'" in refused("simulate trajan --bots other.toml")


def test_a_file_that_is_no_network_is_refused_and_runs_no_code(mine, refused):
    past = json.loads(np.load(mine)["past"].tobytes()) | {"feature_version": 99}
    for data, cause in [
        (b"PK\x03\x04 not a zip", "not a network"),
        (edited(mine, own=np.array([print], dtype=object)), "not a network"),
        (edited(mine, own=np.zeros((3, 64), np.int16)), "not a network"),
        (edited(mine, past=np.frombuffer(json.dumps(past).encode(), np.uint8)), "other features"),
    ]:
        name = with_network(data)
        complaint = refused("simulate trawl --bots other.toml")
        assert name in complaint and cause in complaint


def test_a_run_keeps_its_networks(mine):
    options = {"bots": "mine.toml", **QUIET}
    whole = evenhand.simulate("trawl", games=200, out="whole", **options)
    evenhand.simulate("trawl", games=100, out="run", **options)
    mine.unlink()
    assert_frame_equal(evenhand.resume("run", games=200).tables["seats"], whole.tables["seats"])
    assert len(evenhand.replay("run", 150).tables["moves"])
    evenhand.simulate("trawl", games=10, out="run", overwrite=True, **QUIET)
    assert not list(Path("run").glob("*.npz"))


@pytest.mark.usefixtures("no_pages")
def test_a_report_keeps_the_network_that_reproduces_it(mine, command):
    first = evenhand.balance("trawl", games=200, bots="mine.toml", out="first", **QUIET)
    mine.unlink()
    again = command(
        "balance trawl --games 200 --players 2 --seed 1 --json --bots",
        "first/report-inputs/mine.toml",
    )
    shares = [row["estimate"] for row in again.json()["tables"]["seats"]]
    assert shares == pytest.approx(list(first.tables["seats"]["estimate"]))


@pytest.mark.usefixtures("no_pages")
def test_a_bot_that_may_not_adapt_gives_a_warning_and_no_verdict(mine):
    Path("mine.toml").write_text("adapts = false\n" + Path("mine.toml").read_text())
    result = evenhand.simulate("trawl", set=CHANGED, games=20_000, bots="mine.toml", **QUIET)
    assert set(result.tables["boats"]["verdict"]) == {"undecided"}

    def warns(result):
        return any(said.startswith("mine has not") for said in result.summary)

    options = QUIET | {"games": 100, "bots": "mine.toml"}
    assert not warns(evenhand.simulate("trawl", **options))
    assert warns(evenhand.simulate("trawl", **options | {"players": 3}))
    assert warns(evenhand.simulate("trawl", set=CHANGED, out="run", **options))
    assert warns(evenhand.report("run"))
    assert warns(evenhand.replay("run", 0))
    assert warns(evenhand.whatif("trawl", try_=CHANGED, **options))
    assert warns(evenhand.balance("trawl", set=CHANGED, panel="mine.toml", games=100, **QUIET))
    assert warns(evenhand.bots.ladder("trawl", set=CHANGED, **options))


@pytest.mark.usefixtures("no_pages")
def test_a_whatif_adapts_only_to_a_variant_beyond_what_was_practised(mine, monkeypatch):
    adapted, real = [], teaching._adapted_soundly
    monkeypatch.setattr(teaching, "_adapted_soundly", lambda *a: adapted.append(1) or real(*a))
    for variant, times in (("seats.1.vp=2", 0), (CHANGED, 1)):
        result = evenhand.whatif("trawl", try_=variant, games=100, bots="mine.toml", **QUIET)
        assert len(adapted) == times
        assert "has not" not in " ".join(result.summary)


def test_adapting_is_done_once_and_repeats(mine, rounds):
    def networks(**options):
        result = evenhand.simulate("trawl", games=50, bots="mine.toml", **QUIET | options)
        assert not any("has not learned" in said for said in result.summary)
        return [path.name for path in result.files["run"].glob("*.npz")]

    as_learned = networks()
    assert not rounds
    adapted, once = networks(set=CHANGED), len(rounds)
    assert once and adapted != as_learned
    assert networks(set=CHANGED, seed=2) == adapted and len(rounds) == once
    for cached in Path("cache").glob("*/*"):
        cached.write_bytes(cached.read_bytes()[:-100])
    assert networks(set=CHANGED, seed=3) == adapted and len(rounds) == 2 * once


@pytest.mark.usefixtures("no_pages", "rounds")
def test_retraining_adapts_each_arm_and_measures_its_luck(monkeypatch):
    monkeypatch.setattr(TRAWL.scale, "adapting_seats", 30_000)
    evenhand.bots.learn("trawl", games=30_000, set=LONG_TRIPS, out="mine.toml", **QUIET)
    options = QUIET | {"games": 4000, "bots": "mine.toml", "retrain": True, "set": LONG_TRIPS}
    result = evenhand.whatif("trawl", try_=[CHANGED, {"rounds": TRAWL_ROUNDS}], **options)
    assert list(result.tables["variants"]["games_differing"] > 0) == [True, False]
    (luck,) = result.tables["training_luck"].itertuples()
    assert 0 <= luck.estimate < luck.reach < 0.1
    said = " ".join(result.summary)
    assert "may be luck alone" in said and "has not" not in said
