from ambush.game import Squad

from games.kit.catalogue import find_game
from games.kit.testing import Trial

AMBUSH = find_game("ambush")


def position(dice=(), mines=None, moving="a", **squads):
    """Squads whose names begin with R are Red's."""
    state = AMBUSH.opening("village")
    if squads:
        state.squads = {name: Squad("a" if name[0] == "R" else "b", hex) for name, hex in squads.items()}
    state.moving, state.mines = moving, mines or {}
    return Trial(AMBUSH, state, dice)


def where(trial):
    return {name: squad.hex for name, squad in trial.state.squads.items()}
