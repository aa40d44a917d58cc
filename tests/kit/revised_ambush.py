"""Two revisions of an attack in the example game, for tests of a match that is stored between them."""

from ambush.game import Ambush, Defending, Killed, Orders, kill, squad_in

from games.kit.errors import Illegal
from games.kit.flow import ask, roll, tell
from games.kit.sides import ALL, other


class Nerve(Defending):
    """The question that revision 2 adds."""


class NoStanding(Defending):
    def check(self, view, order):
        if order.how == "stand":
            raise Illegal("nobody can stand")
        return order


NoStanding.__name__ = "Defending"


def install(monkeypatch, revision, *, nerve=False, defending=Defending, first=None):
    """An attack is a defence, a die, another defence and another die. `first` is a side that is asked before it."""
    original = getattr(Ambush.play, "original", Ambush.play)

    def play(self, state):
        if state.moving is None:
            return (yield from original(self, state))
        order = yield from ask(state.moving, Orders(state.moving))
        enemy, side = squad_in(state, order.to), other(state.moving)
        if nerve:
            yield from ask(state.moving, Nerve(state.moving, order.unit))
        defence = yield from ask(side, defending(side, enemy))
        die = yield from roll(6, "the first shot", ALL)
        yield from tell(ALL, Killed("a decoy", side, f"{die} against {defence.how}"))
        if first:
            yield from ask(first, Nerve(first, order.unit))
        yield from ask(side, Defending(side, enemy))
        if (yield from roll(6, "the second shot", ALL)) > 3:
            yield from kill(state, enemy, order.unit)

    play.original = original
    monkeypatch.setattr(Ambush, "play", play)
    monkeypatch.setattr(Ambush, "revision", revision)
