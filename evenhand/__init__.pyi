from . import authoring as authoring
from . import bots as bots
from .commands.balance.command import balance as balance
from .commands.check.command import check as check
from .commands.compare.command import compare as compare
from .commands.new.command import new as new
from .commands.play.command import play as play
from .commands.plays import plays as plays
from .commands.replay import replay as replay
from .commands.report import report as report
from .commands.resume import resume as resume
from .commands.rules import rules as rules
from .commands.simulate import simulate as simulate
from .commands.tune import tune as tune
from .commands.whatif.command import whatif as whatif
from .commands.worth.command import worth as worth
from .sim.base.errors import InputError as InputError
from .sim.rules.ruleset import load_rules as load_rules
from .sim.runs.folder import open_run as open_run

__version__: str
from .position import Position as Position
