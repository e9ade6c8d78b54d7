"""The cache folder: whose files it reads, and how large it grows."""

import os

import pytest

from evenhand.sim.base import cache

ANOTHER_USER = 54321
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no owners of this kind")


@pytest.fixture
def path(monkeypatch, tmp_path):
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "cache"))
    path = tmp_path / "cache" / "trawl" / "engine-000000000000.code"
    cache.write(path, b"first")
    assert cache.read(path) == b"first"
    return path


def give_away(monkeypatch, path):
    """Only root can really do so."""
    node = path.stat().st_ino

    def as_theirs(real):
        def status_of(*arguments, **options):
            status = real(*arguments, **options)
            if status.st_ino != node:
                return status
            return os.stat_result([*status[:4], ANOTHER_USER, *status[5:]])

        return status_of

    monkeypatch.setattr(os, "stat", as_theirs(os.stat))
    monkeypatch.setattr(os, "fstat", as_theirs(os.fstat))


@posix
@pytest.mark.parametrize("levels_up", range(3))
@pytest.mark.parametrize("fault", ["another's", "open to all"])
def test_nothing_is_read_that_another_user_could_have_written(path, levels_up, fault, monkeypatch):
    place = [path, *path.parents][levels_up]
    if fault == "another's":
        give_away(monkeypatch, place)
    else:
        place.chmod(0o777)
    assert cache.cached(path, lambda: b"second") == b"second"


@posix
def test_a_folder_that_is_not_used_is_named(path, command):
    path.parent.chmod(0o777)
    status, _, said = command("simulate trawl --games 10 --bots random")
    assert status == 0 and f"{path.parent} is another user's, or open to all" in said
    assert list(path.parent.iterdir()) == [path]


@posix
def test_new_folders_are_the_users_alone(path):
    assert [folder.stat().st_mode & 0o777 for folder in path.parents[:2]] == [0o700] * 2


def test_a_file_under_another_name_is_a_miss(path):
    assert cache.read(path.rename(path.with_name("steps-000000000000.code"))) is None


def test_the_least_used_is_dropped_past_the_limit_and_nobody_elses_file(path, monkeypatch):
    older = path.parent.parent / "pig" / "learned-111111111111.network"
    cache.write(older, b"other")
    (mine := path.with_name("notes.txt")).write_text("mine" * 100)
    for age, each in enumerate([mine, path, older]):
        os.utime(each, (age, age))
    cache.read(path)
    monkeypatch.setattr(cache, "MAX_BYTES", 2 * path.stat().st_size)
    cache.write(newest := path.with_name("steps-222222222222.code"), b"third")
    assert [each.exists() for each in (mine, path, older, newest)] == [True, True, False, True]
