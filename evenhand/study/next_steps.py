"""From a balance report's findings to the commands that follow them up."""

import math
from collections.abc import Callable
from itertools import starmap

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import STRONG, WEAK
from evenhand.analysis.subjects import Kind
from evenhand.experiments.tuning.cancelling import cancelling_change, is_own
from evenhand.reports.common.rule_changes import edit_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import in_sentence
from evenhand.reports.render.document import Command
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import listed, plain, plural
from evenhand.sim.rules.knobs import Knob, is_valid, is_vp, knobs_of
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.schema.keys import typed_key
from evenhand.study.command_lines import CommandLines, setting_text
from evenhand.study.report_files import GAMES

# Four times the games halves the intervals.
_MORE_GAMES = 4
_MOST_STEPS = 3


def _steps(rules: Rules, knob: Knob, finding: Finding) -> list[int]:
    """Changes of the knob towards fair. For VP, those nearest to cancelling the edge."""
    way = -finding.direction
    if knob.is_vp and not math.isnan(finding.vp.value):
        edges = (finding.vp.value + more * knob.step for more in (way, 0, -way))
        steps = dict.fromkeys(cancelling_change(knob, vp) for vp in edges)
        if allowed := [
            by
            for by in steps
            if by * way > 0 and is_valid(rules, knob.key, knob.value + by * knob.step)
        ]:
            return allowed
    return [way * size for size in range(1, _MOST_STEPS + 1) if way * size in knob.changes]


def _sweep(info: StudyInfo, finding: Finding) -> str | None:
    """A --try sweep that moves the subject's first usable knob towards fair, if it has one."""
    rules, (kind, name, _) = info.scenarios[0].rules, finding.subject
    try:
        knobs = knobs_of(rules, None, None, finding.players)
    except InputError:
        return None
    for knob in knobs:
        if is_own(knob, kind, name) and (steps := _steps(rules, knob, finding)):
            values = ",".join(str(knob.value + step * knob.step) for step in steps)
            return f"{typed_key(knob.key)}={values}"
    return None


def _remedy(info: StudyInfo, finding: Finding, cause: str) -> tuple[str, list[str]]:
    """A remedy for a cause, in words and as --try settings. Changes of VP are left to `_sweep`."""
    game, rules = info.game, info.scenarios[0].rules.at(finding.players)
    if counterfactual := game.experiments.counterfactuals(rules.model).get(cause):
        if not (changes := counterfactual.remedy):
            return "", []
        words = listed([edit_text(game, key, None, value) for key, value in changes.items()])
        return words, [" ".join(starmap(setting_text, changes.items()))]
    changes = game.experiments.without_each_part(rules.model, str(finding.subject.name))[cause]
    if len(changes) > _MOST_STEPS or any(map(is_vp, changes)) or finding.gap < 0:
        return "", []
    tries = [setting_text(key, value) for key, value in changes.items() if rules[key] != value]
    whole = f"its {plain(cause)}" if len(tries) == 1 else f"each part of its {plain(cause)} in turn"
    return f"see what it wins without {whole}", tries


def _remedies(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> list[Command]:
    """A what-if for each cause that has one, at the worst table size of its largest problem."""
    game, steps = info.game, dict[str, Command]()
    for finding in (problem.worst for problem in findings.ranked_problems):
        if (why := findings.explanation(finding)) and why.cause not in steps:
            words, tries = _remedy(info, finding, why.cause)
            own = {"players": finding.players, "tolerance": info.tolerance, "try_": tries}
            about = f"Treat the cause for {in_sentence(game, finding.subject)} ({words})"
            if tries:
                steps[why.cause] = Command(about, lines.line("whatif", **own))
    return list(steps.values())


def _for_cards(info: StudyInfo, worst: Finding, lines: CommandLines) -> list[Command]:
    game, players = info.game, worst.players
    cards = game.experiments.cards(info.scenarios[0].rules.at(players).model, players)
    if cards[str(worst.subject.name)].cost is None:
        return []
    tuning = lines.line("tune", players=players, goal=plural(game.rules.picked))
    return [
        Command("Find each card's fair costs", lines.line("worth", players=players)),
        Command("Search for costs that make them fair", tuning),
    ]


def _for_picks(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> list[Command]:
    if not (found := findings.ranked_pick_problems):
        return []
    game, worst = info.game, found[0].worst
    if game.rules.picks_are_cards:
        return _for_cards(info, worst, lines)
    keys = game.experiments.keys_of(info.scenarios[0].rules.model, str(worst.subject.name))
    name, knobs = in_sentence(game, worst.subject), list(map(typed_key, keys))
    if worst.verdict == STRONG:
        return [
            Command(f"See what {name} combines with", lines.line("worth", players=worst.players))
        ]
    line = lines.line("tune", players=worst.players, knob=knobs, goal=plural(game.rules.picked))
    return [Command(f"Search for a fix to {name}", line)]


def followed_size(info: StudyInfo, findings: BalanceFindings) -> int:
    """The table size that the next steps look into."""
    found = findings.problems
    return found[0].nearest(info.main_players).players if found else info.main_players


def next_steps(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> list[Command]:
    game, found = info.game, findings.problems
    tolerance, players = info.tolerance, info.main_players
    if not found:
        if findings.doubts and not findings.has_verdict:  # its notices say what would help
            return []
        if findings.undecided:
            games = _MORE_GAMES * int(findings.tables["seats"]["games"].max())
            if not any(bot.budget for bot in info.scenarios[0].bots):
                games = max(games, game.scale.usual_games)
            line = lines.line("balance", games=games, tolerance=tolerance)
            return [Command("Settle what is too close to call", line)]
        pricing = Command("Price every part of the game", lines.line("worth", players=players))
        return _for_picks(info, findings, lines) or [pricing]
    first, steps = found[0].nearest(players), _remedies(info, findings, lines)
    name = in_sentence(game, first.subject)
    if first.subject.kind is Kind.DEALT and game.experiments.parts:
        about = f"Learn why {name} is too {first.verdict}"
        steps.append(Command(about, lines.line("worth", players=first.players)))
    if sweep := _sweep(info, first):
        way = "weaker" if first.verdict == STRONG else "stronger"
        about = f"Try making {name} {way}"
        line = lines.line("whatif", players=first.players, tolerance=tolerance, try_=sweep)
        steps.append(Command(about, line))
    if game.rules.picks_are_cards:
        steps += _for_picks(info, findings, lines)
    elif game.experiments.knobs:
        line = lines.line("tune", players=first.players, tolerance=tolerance)
        steps.append(Command("Search for the smallest fix", line))
    return steps


def examples(
    info: StudyInfo,
    findings: BalanceFindings,
    replay: Callable[[int, str], list[str]],
    page_of: Callable[[int, str], bytes],
) -> list[Command]:
    """Commands that show example games. `replay` and `page_of` take a table size and a --find."""
    searches = []
    for problem in findings.problems[:2]:
        finding = problem.nearest(info.main_players)
        kind, name, _ = finding.subject
        lost = finding.verdict == WEAK and kind is not Kind.SEAT
        who = in_sentence(info.game, finding.subject)
        about = f"Games that {who} {'loses' if lost else 'wins'}"
        wanted = f"{'loser' if lost else kind.key(info.game)}={name}"
        searches.append((about, finding.players, wanted))
    dealt, players = info.game.rules.dealt, info.main_players
    if dealt and not searches:
        item = findings.tables["dealt"].query("players == @players")["dealt"].iloc[0]
        about = f"Games won with a given {plain(dealt)}"
        searches.append((about, players, f"{dealt}={item}"))
    searches += [
        ("The biggest blowout", players, "blowout"),
        ("The longest game", players, "longest"),
    ]
    commands = []
    for number, (about, size, wanted) in enumerate(searches, 1):
        page = page_of(size, wanted)
        link = f"{GAMES}/example-{number}.html" if page else ""
        commands.append(Command(about, replay(size, wanted), link, page))
    return commands
