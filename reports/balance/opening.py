"""How a balance report and a brief open: what was played, and what is wrong with it."""

from datetime import date

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.reports.balance import starting_vp
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common.answer import yes_or_no
from evenhand.reports.common.rule_changes import edits_between, some_edits
from evenhand.reports.common.study_info import StudyInfo, fixed_text
from evenhand.reports.common.win_shares import share_sentences
from evenhand.reports.common.wording import at_players
from evenhand.sim.base.names import counted, listed

_MOST_CHANGES = 6


def subtitle(study: StudyInfo, with_seed: bool = True) -> str:
    today, first = date.today(), study.scenarios[0]
    draft = (study.draft or "A draft") if first.rules.changes() else "The published game"
    bots = " and ".join(dict.fromkeys(scenario.bots_label for scenario in study.scenarios))
    seeds = listed(list(dict.fromkeys(str(scenario.seed) for scenario in study.scenarios)))
    seed = f"; seed {seeds}" if with_seed else ""
    return (
        f"{draft}, {today.day} {today:%B %Y}. {counted(study.games, 'game')} at "
        f"{at_players(study.players)}, between {bots} bots{seed}."
    )


def sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    return [
        yes_or_no(study, findings),
        *share_sentences(study, findings),
        *starting_vp.sentences(study, findings),
        *pick_verdicts.sentences(findings),
    ]


def assumptions(study: StudyInfo) -> list[str]:
    """Sentences on the changed rules, anything dealt in every game, and the rulings."""
    first, said = study.scenarios[0], []
    if edits := edits_between(first.rules):
        said.append(f"Changes to the published game: {some_edits(edits, _MOST_CHANGES)}.")
    if fixed := fixed_text(first):
        said.append(f"Every game had {fixed}.")
    return said + study.rulings()
