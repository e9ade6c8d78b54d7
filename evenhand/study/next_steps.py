"""From a balance report's findings to the commands that follow them up."""

from collections.abc import Callable
from dataclasses import replace

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.findings.problems import LARGEST, Outcome
from evenhand.analysis.stats.intervals import STRONG, WEAK
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import records, tables_where, where
from evenhand.reports.balance.places import Examples
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.subjects import anchor_of
from evenhand.reports.common.wording import in_sentence
from evenhand.reports.render.document import Command
from evenhand.sim.base.names import label, plural
from evenhand.sim.schema.keys import typed_key
from evenhand.study.command_lines import CommandLines, setting_text
from evenhand.study.report_files import GAMES, PAGE

# Four times the games halves the intervals.
_MORE_GAMES = 4
_MOST_STEPS = 3


def _trying_a_fix(info: StudyInfo, findings: BalanceFindings, lines: CommandLines) -> list[Command]:
    """A what-if of the first fix that was found, at every table size."""
    for problem in findings.by_size[followed_size(info, findings)]:
        if (
            (remedy := findings.remedy(problem))
            and remedy.edits
            and remedy.outcome is not Outcome.HARMS
        ):
            tried = " ".join(setting_text(edit.key, edit.after) for edit in remedy.edits)
            line = lines.line("whatif", tolerance=info.tolerance, try_=tried)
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
    game, worst = info.game, found[0].nearest(info.main_players)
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
    if seated and "causes" not in findings.tables:
        line = lines.line("balance", tolerance=info.tolerance)
        steps.append(Command("Find the cause of each problem, and a fix", line))
    if seated and game.experiments.knobs and not game.rules.picks_are_cards:
        knobs = [*game.experiments.knobs, *game.experiments.switches]
        knob = ",".join(knobs) if game.experiments.switches else None
        line = lines.line("tune", knob=knob, tolerance=info.tolerance)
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


def _subject_searches(
    info: StudyInfo, findings: BalanceFindings
) -> dict[tuple[Kind, object], tuple[str, int, str]]:
    """For each subject that some game shows: the words, the table size and the --find."""
    game, usual = info.game, info.main_players
    searches: dict[tuple[Kind, object], tuple[str, int, str]] = {}
    for kind in seated(findings.tables):
        for name, own in findings.by_subject(kind).items():
            finding = own[min(own, key=lambda n: abs(n - usual))].everyday.by_number()
            who, at = in_sentence(game, finding.subject), f"at {finding.players} players"
            if finding.verdict == WEAK and kind is Kind.DEALT:
                searches[kind, name] = (
                    f"Games that {who} loses {at}",
                    finding.players,
                    f"loser={name}",
                )
            elif finding.size.value:
                wanted = f"{kind.key(game)}={name}"
                searches[kind, name] = f"Games that {who} wins {at}", finding.players, wanted
    for row in records(where(findings.tables["picked_holders"], players=usual)):
        if row.estimate > 0:
            about = f"Games won with {label(row.picked)} at {usual} players"
            searches[Kind.PICKED, row.picked] = about, usual, f"{game.rules.picked}={row.picked}"
    return searches


def examples(
    info: StudyInfo,
    findings: BalanceFindings,
    replay: Callable[[int, str], list[str]],
    page_of: Callable[[int, str, str], bytes],
) -> Examples:
    """Commands that show example games. Those of the largest problems come with a page.

    `replay` takes a table size and a --find, and `page_of` also the address to link back to.
    """
    searches, players = _subject_searches(info, findings), info.main_players
    found: dict[tuple[Kind | None, object], Command] = {
        subject: Command(about, replay(size, wanted))
        for subject, (about, size, wanted) in searches.items()
    }
    largest = [each.worst.key[1:] for each in findings.by_size[followed_size(info, findings)]]
    shown = [each for each in largest if each in searches and each[0] is not Kind.PICKED]
    for number, subject in enumerate(shown[:LARGEST] or list(searches)[:1], 1):
        back = f"../{PAGE}#{anchor_of(info.game, *subject)}"
        if page := page_of(*searches[subject][1:], back):
            found[subject] = replace(
                found[subject], link=f"{GAMES}/example-{number}.html", page=page
            )
    own = tables_where(findings.tables, players=players)
    margin, turns = own["margins"]["margin"].max(), own["turns"]["turns"].max()
    extremes = {
        "blowout": f"The biggest blowout at {players} players, by {margin} VP",
        "longest": f"The longest game at {players} players, of {turns} turns",
    }
    return found | {
        (None, find): Command(about, replay(players, find)) for find, about in extremes.items()
    }
