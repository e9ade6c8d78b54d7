from . import authoring as authoring
from . import bots as bots
from .sim.base.errors import InputError as InputError
from .sim.rules.ruleset import load_rules as load_rules
from .sim.runs.folder import open_run as open_run
from .studies.balance.command import balance as balance
from .studies.check.command import check as check
from .studies.compare.command import compare as compare
from .studies.new.command import new as new
from .studies.play.command import play as play
from .studies.plays import plays as plays
from .studies.replay import replay as replay
from .studies.report import report as report
from .studies.resume import resume as resume
from .studies.rules import rules as rules
from .studies.simulate import simulate as simulate
from .studies.tune import tune as tune
from .studies.whatif.command import whatif as whatif
from .studies.worth.command import worth as worth

__version__: str
