"""Options as people type them. Each means the same in every command, and in Python."""

import importlib.util
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import Stopping
from evenhand.execution.executor import LOCAL, Executor
from evenhand.requests.common import Bots, Count, Deal, Place, Players, WorkerOptions
from evenhand.requests.fields import Request, flag_for
from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.base.files import as_path, is_file
from evenhand.sim.base.names import plain, plural
from evenhand.sim.driver.runner import cost_of
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules, game_of
from evenhand.sim.scenarios.bots import Bot, load_bot
from evenhand.sim.scenarios.scenario import MAX_GAMES, MAX_SEED, Fixed, Scenario, check_players
from evenhand.sim.schema.keys import split_at, typed_name, unquoted
from evenhand.sim.schema.merging import find_name

MAX_WORKERS = 256
MAX_MINUTES = 100_000
FINEST_PRECISION = 0.02
_FEWEST_GAMES, _AFFORDABLE_GAMES = 200, 5_000_000

_COUNT = re.compile(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?)\s*([kmb]?)")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+")
_FACTORS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})")
_SEAT = re.compile(r"@\s*(\d{1,3})\s*$")
_SPAN = re.compile(r"(-?\d{1,9})(?:\s*(?:-|–|\.\.)\s*(\d{1,9}))?")


def as_list(value: object) -> list[Any]:
    """An option that takes no value, one or several, as a list. Lists within it are spread out."""
    if value is None:
        return []
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return [value]
    return [each for part in value for each in as_list(part)]


def split_names(value: Place) -> list[Place]:
    """Split text at its commas, unless it is the name of an existing file."""
    if isinstance(value, str) and not is_file(as_path(value)):
        return list(value.split(","))
    return [value]


def refuse(request: Request, names: Iterable[str], purpose: str, folder: Path) -> None:
    """Raise `InputError` if any of these options was given, since stored games have their own."""
    for name in names:
        if getattr(request, name) not in (None, []):
            raise InputError(f"{flag_for(name)} is for {purpose}; {folder} has its own")


def whole(value: object, option: str, least: int, most: int) -> int:
    text = str(value).strip()
    if not re.fullmatch(r"-?\d{1,30}", text) or not least <= int(text) <= most:
        raise InputError(
            f"{option}: {quoted(value)} is not a whole number from {least} to {most:,}"
        )
    return int(text)


def games(value: Count | None, default: int, option: str = "--games") -> int:
    """1000000, 1M, 250k, 1e6, 1_000_000 or 1,000,000."""
    if value is None:
        return default
    text = str(value).strip().lower().replace("_", "")
    match = _COUNT.fullmatch(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
    # 1.000 is a thousand in much of Europe.
    if not match or re.fullmatch(r"\d+\.\d{3}", text):
        raise InputError(f"{option}: {quoted(value)} is not a count; try 50000, 250k or 1M")
    count = Decimal(match[1]) * _FACTORS[match[2]]
    if not 1 <= count <= MAX_GAMES or count % 1:
        raise InputError(f"{option}: {quoted(value)} is not a whole number from 1 to {MAX_GAMES:,}")
    return int(count)


def players(game: GameSpec, value: Players, default: Iterable[int] | None = None) -> list[int]:
    """4, 2-7 or 2,4. The default is the game's usual table."""
    if value is None:
        return list(default or [game.rules.usual_players])
    single = isinstance(value, str) or not isinstance(value, Iterable)
    counts: set[int] = set()
    for part in (str(value).split(",") if single else map(str, value)) or [""]:  # type: ignore[arg-type]
        match = _SPAN.fullmatch(part.strip())
        if not match:
            sizes, usual = game.rules.player_counts, game.rules.usual_players
            span = f"{sizes[0]}-{sizes[-1]}"
            raise InputError(f"--players: {quoted(value)} is not a count such as {usual} or {span}")
        ends = sorted(int(end) for end in match.groups() if end)
        for end in ends:
            check_players(game, end)
        counts.update(range(ends[0], ends[-1] + 1))
    if not counts:
        raise InputError("--players: name at least one count")
    return sorted(counts)


def seed(value: int | str | None) -> int:
    return secrets.randbelow(10**9) if value is None else whole(value, "--seed", 0, MAX_SEED)


def _cluster(value: str | None) -> str | None:
    """A scheduler's address, or `LOCAL`."""
    if value is None:
        return None
    text = str(value).strip()
    match = _ADDRESS.fullmatch(text)
    if text.lower() != LOCAL and not (match and 0 < int(match[1]) < 1 << 16):
        raise InputError(
            f"--cluster: {quoted(value)} is neither {LOCAL} nor an address such as tcp://host:8786"
        )
    if importlib.util.find_spec("distributed") is None:
        raise InputError("--cluster needs Dask: pip install distributed")
    return text if match else LOCAL


def executor(game: GameSpec, request: WorkerOptions) -> Executor:
    workers = None
    if request.workers is not None:
        workers = whole(request.workers, "--workers", 1, MAX_WORKERS)
    return Executor(game, workers, _cluster(request.cluster), request.progress)


def _number(value: float | str, option: str) -> float:
    try:
        return float(str(value).strip().lstrip("±").removesuffix("%").replace(",", "."))
    except ValueError:
        raise InputError(f"{option}: {quoted(value)} is not a number") from None


def tolerance(value: float | str | None) -> float:
    """A part of the fair share: 0.1 or 10%."""
    if value is None:
        return DEFAULT_TOLERANCE
    part = _number(value, "--tolerance") / (100 if str(value).strip().endswith("%") else 1)
    if not 0 < part < 1:
        raise InputError(
            f"--tolerance: {quoted(value)} is not a part of the fair share, such as 0.1 or 10%"
        )
    return part


def precision(value: float | str | None) -> float | None:
    """Parse --precision, which is typed in percentage points, into a share."""
    if value is None:
        return None
    half_width = _number(value, "--precision")
    if not FINEST_PRECISION <= half_width <= 50:
        raise InputError(
            f"--precision is in percentage points, from {FINEST_PRECISION} to 50, not "
            f"{quoted(value)}: 0.2 asks for intervals such as 25.0% ± 0.2"
        )
    return half_width / 100


def minutes(value: float | str | None, default: float) -> float:
    length = default if value is None else _number(value, "--minutes")
    if not 0 < length <= MAX_MINUTES:
        raise InputError(f"--minutes: {quoted(value)} is not above 0 and up to {MAX_MINUTES:,}")
    return length


def stopping(count: Count | None, half_width: float | str | None, default: int) -> Stopping:
    """When to stop, from --games and --precision. With a precision, --games is only a ceiling."""
    aim = precision(half_width)
    return Stopping(games(count, default if aim is None else MAX_GAMES), aim)


def study_stopping(
    count: Count | None, half_width: float | str | None, usual: float, scenario: Scenario
) -> Stopping:
    """As `stopping`, but by default to the `usual` precision, with a cap for slow bots."""
    if count is None and half_width is None:
        return Stopping(max(_FEWEST_GAMES, int(_AFFORDABLE_GAMES / cost_of(scenario))), usual)
    return stopping(count, half_width, MAX_GAMES)


def bots(game: GameSpec, value: Bots | list[Bot]) -> list[Bot]:
    sources = split_names(value) if isinstance(value, str) else as_list(value)
    if not sources:
        raise InputError("name at least one bot")
    return [each if isinstance(each, Bot) else load_bot(game, each) for each in sources]


def _deal_settings(game: GameSpec, value: Deal) -> Iterator[tuple[str, str]]:
    """Each --deal setting as its noun and its text of names: ("wonder", "giza,rhodes")."""
    if isinstance(value, Mapping):
        value = [
            f"{noun}={names if isinstance(names, str) else ','.join(map(typed_name, names))}"
            for noun, names in value.items()
        ]
    nouns = [noun for noun in (game.rules.dealt, game.rules.picked) if noun]
    for setting in as_list(value):
        if not nouns:
            raise InputError(f"--deal: {game.title} deals nothing")
        what, equals, names = setting.partition("=")
        if not equals:
            raise InputError(f"--deal: write {nouns[0]}={setting.strip() or 'NAME'}")
        if not (noun := next((n for n in nouns if normalized(what) in (n, plural(n))), None)):
            raise InputError(f"--deal: {unknown('thing to deal', what, nouns)}")
        yield noun, names


def deal(rules: Rules, value: Deal) -> list[Fixed]:
    """wonder=giza,rhodes puts both at every table; giza@1 also fixes the seat."""
    game = game_of(rules)
    texts = [names for noun, names in _deal_settings(game, value) if noun == game.rules.dealt]
    items = game.rules.dealt_items(rules.model)
    fixed = [each for text in texts for each in _fixed_in(game, game.rules.dealt, items, text)]
    seats = [each.seat for each in fixed if each.seat]
    for seat in seats:
        if seats.count(seat) > 1:
            raise InputError(f"--deal: seat {seat} is named twice")
    return fixed


def gifts(rules: Rules, value: Deal) -> list[Fixed]:
    """token=science gives one to a random seat from the start; science@1 to the first."""
    game = game_of(rules)
    texts = [names for noun, names in _deal_settings(game, value) if noun != game.rules.dealt]
    items = game.rules.picked_items(rules.model)
    return [each for text in texts for each in _fixed_in(game, game.rules.picked, items, text)]


def _fixed_in(game: GameSpec, noun: str, items: list[str], text: str) -> Iterator[Fixed]:
    """Parse a list such as "giza@1,rhodes", in which a name may itself contain commas.

    If every part that is left is a name, each stands alone. Otherwise the longest run of parts
    that makes a name is taken. So a name needs quotes only if its parts are names too.
    """
    parts = split_at(",", text)
    most = 1 + max((item.count(",") for item in items), default=0)
    while parts:
        sizes = [1] if all(_fixed(game, items, part) for part in parts) else range(most, 0, -1)
        size = next((n for n in sizes if _fixed(game, items, ",".join(parts[:n]))), 1)
        if not (found := _fixed(game, items, ",".join(parts[:size]))):
            name = unquoted(_SEAT.sub("", parts[0]))
            raise InputError(f"--deal: {unknown(plain(noun), name, items)}")
        yield found
        del parts[:size]


def _fixed(game: GameSpec, items: list[str], entry: str) -> Fixed | None:
    """Parse NAME or NAME@SEAT, or return None. A name can contain @, and quotes can cover both."""

    def with_seat(text: str) -> list[tuple[str, int | None]]:
        seat = _SEAT.search(text)
        return [(text[: seat.start()], int(seat[1]))] if seat else []

    for name, number in [*with_seat(entry), (entry, None), *with_seat(unquoted(entry))]:
        for typed in (name, unquoted(name)):
            if item := find_name(typed, items, game.aliases):
                return Fixed(item, number)
    return None


def scenarios(
    rules: Rules,
    counts: Iterable[int],
    lineup: Bots | list[Bot],
    dealt: Deal,
    seeded: int | str | None,
) -> list[Scenario]:
    """One scenario for each table size, all on one seed."""
    table = bots(game_of(rules), lineup), seed(seeded), deal(rules, dealt)
    for count in (counts := list(counts)):
        check_players(game_of(rules), count)
    return [Scenario(rules, count, *table, gifts=gifts(rules, dealt)) for count in counts]
