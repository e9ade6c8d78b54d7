"""From a balance report's findings to the commands that follow them up."""

import math
from collections.abc import Callable

from evenhand.analysis.findings.balance import count_undecided, problems, share_findings
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.intervals import STRONG, WEAK
from evenhand.analysis.nouns import Kind
from evenhand.analysis.tables import AnyTables
from evenhand.reports.render.document import Command
from evenhand.reports.setting import Setting
from evenhand.reports.words import in_sentence
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import plain
from evenhand.sim.rules.keys import split_key, typed_key
from evenhand.sim.rules.knobs import knobs_of
from evenhand.studies.shared.recipes import Recipe
from evenhand.studies.shared.report_files import GAMES

# Enough to halve the intervals.
_MORE_GAMES = 4
_MOST_STEPS = 3


def _sweep(setting: Setting, finding: Finding) -> str | None:
    """The first of `tune`'s knobs that is the subject's own, turned towards fair."""
    try:
        knobs = knobs_of(setting.scenarios[0].rules, None, None, finding.players)
    except InputError:
        return None
    way, vp = -finding.direction, abs(finding.vp.value)
    kind, name, _ = finding.subject
    for knob in knobs:
        first, *rest = split_key(knob.key)
        own = (first == "seats") == (kind is Kind.SEAT) and rest[:1] == [str(name)]
        # For VP, whole numbers on both sides of the price.
        top = int(vp) + 2 if knob.is_vp and not math.isnan(vp) else _MOST_STEPS
        steps = [way * size for size in range(1, top + 1) if way * size in knob.changes]
        if own and steps:
            values = ",".join(str(knob.value + step) for step in steps[-_MOST_STEPS:])
            return f"{typed_key(knob.key)}={values}"
    return None


def followed_size(setting: Setting, tables: AnyTables) -> int:
    """The table size that the next steps look into."""
    found = problems(tables)
    return found[0].nearest(setting.main_players).players if found else setting.main_players


def next_steps(setting: Setting, tables: AnyTables, recipe: Recipe) -> list[Command]:
    game, found = setting.game, problems(tables)
    band, players = setting.tolerance, setting.main_players
    if not found:
        if count_undecided(share_findings(tables)):
            games = _MORE_GAMES * int(tables["seats"]["games"].max())
            if not any(bot.budget for bot in setting.scenarios[0].bots):
                games = max(games, game.usual_games)
            line = recipe.line("balance", games=games, tolerance=band)
            return [Command("Settle what is too close to call", line)]
        return [Command("Price every part of the game", recipe.line("worth", players=players))]
    first, steps = found[0].nearest(players), []
    name = in_sentence(game, first.subject)
    if first.subject.kind is Kind.DEALT and game.parts:
        about = f"Learn why {name} is too {first.verdict}"
        steps.append(Command(about, recipe.line("worth", players=first.players)))
    if sweep := _sweep(setting, first):
        way = "weaker" if first.verdict == STRONG else "stronger"
        about = f"Try making {name} {way}"
        line = recipe.line("whatif", players=first.players, tolerance=band, try_=sweep)
        steps.append(Command(about, line))
    line = recipe.line("tune", players=first.players, tolerance=band)
    return steps + [Command("Search for the smallest fix", line)] * bool(game.knobs)


def examples(
    setting: Setting,
    tables: AnyTables,
    replay: Callable[[int, str], list[str]],
    page_of: Callable[[int, str], bytes],
) -> list[Command]:
    """`replay` gives the line that finds something at a table size, and `page_of` a page of it."""
    wishes = []
    for problem in problems(tables)[:2]:
        finding = problem.nearest(setting.main_players)
        kind, name, _ = finding.subject
        lost = finding.verdict == WEAK and kind is not Kind.SEAT
        who = in_sentence(setting.game, finding.subject)
        about = f"Games that {who} {'loses' if lost else 'wins'}"
        wanted = f"{'loser' if lost else kind.key(setting.game)}={name}"
        wishes.append((about, finding.players, wanted))
    dealt, players = setting.game.dealt, setting.main_players
    if not wishes:
        item = tables["dealt"].query("players == @players")["dealt"].iloc[0]
        about = f"Games won with a given {plain(dealt)}"
        wishes.append((about, players, f"{dealt}={item}"))
    wishes += [
        ("The biggest blowout", players, "blowout"),
        ("The longest game", players, "longest"),
    ]
    commands = []
    for number, (about, size, wanted) in enumerate(wishes, 1):
        page = page_of(size, wanted)
        link = f"{GAMES}/example-{number}.html" * bool(page)
        commands.append(Command(about, replay(size, wanted), link, page))
    return commands
