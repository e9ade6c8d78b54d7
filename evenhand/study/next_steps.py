"""From a balance report's findings to the commands that follow them up."""

from collections.abc import Callable

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import STRONG, WEAK
from evenhand.analysis.subjects import Kind
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import in_sentence
from evenhand.reports.render.document import Command
from evenhand.sim.base.names import plain, plural
from evenhand.sim.schema.keys import typed_key
from evenhand.study.command_lines import CommandLines, setting_text
from evenhand.study.report_files import GAMES

# Four times the games halves the intervals.
_MORE_GAMES = 4
_MOST_STEPS = 3


def _trying_a_fix(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> list[Command]:
    """A what-if of the first fix that was found, at every table size."""
    for problem in findings.by_size[followed_size(info, findings)]:
        if (remedy := findings.remedy(problem)) and remedy.edits:
            tried = " ".join(setting_text(edit.key, edit.after) for edit in remedy.edits)
            sizes = ",".join(map(str, info.players))
            line = lines.line("whatif", players=sizes, tolerance=info.tolerance, try_=tried)
            name = "the seats"
            if problem.kind is not Kind.SEAT:
                name = in_sentence(info.game, problem.worst.subject)
            return [Command(f"See all that the fix for {name} changes", line)]
    return []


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
    """The table size that the next steps look into: the nearest to the usual that has a problem."""
    unfair = [players for players, problems in findings.by_size.items() if problems]
    return min(unfair, key=lambda n: abs(n - info.main_players), default=info.main_players)


def _settling(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> Command:
    games = _MORE_GAMES * int(findings.tables["seats"]["games"].max())
    if not any(bot.budget for bot in info.scenarios[0].bots):
        games = max(games, info.game.scale.usual_games)
    line = lines.line("balance", games=games, tolerance=info.tolerance)
    return Command("Settle what is too close to call", line)


def next_steps(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> list[Command]:
    game, players = info.game, followed_size(info, findings)
    if findings.doubts and not findings.has_verdict:  # its notices say what would help
        return []
    steps = _trying_a_fix(info, findings, lines)
    seated = [each for each in findings.by_size[players] if each.kind is not Kind.PICKED]
    if seated and game.experiments.knobs and not game.rules.picks_are_cards:
        sizes = ",".join(map(str, info.players))
        knobs = [*game.experiments.knobs, *game.experiments.switches]
        knob = ",".join(knobs) if game.experiments.switches else None
        line = lines.line("tune", players=sizes, knob=knob, tolerance=info.tolerance)
        steps.append(Command("Search for one patch that fixes it all", line))
    if (dealt := [each for each in seated if each.kind is Kind.DEALT]) and game.experiments.parts:
        about = (
            f"Learn why {in_sentence(game, dealt[0].worst.subject)} is too {dealt[0].worst.verdict}"
        )
        steps.append(Command(about, lines.line("worth", players=players)))
    steps += _for_picks(info, findings, lines)
    if not seated and findings.undecided:
        steps.append(_settling(info, findings, lines))
    pricing = Command("Price every part of the game", lines.line("worth", players=players))
    return steps[:_MOST_STEPS] or [pricing]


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
