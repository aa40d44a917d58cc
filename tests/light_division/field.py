"""What the rule tests share. In a column, each hex touches the next: 0505, 0506, 0507."""

from games.light_division.position import position
from games.light_division.rules.combat import CombatResolved
from games.light_division.schema import VictoryHex
from games.light_division.state import RED, US

BYSTANDERS = {"C-2/75": "3020", "902": "3001"}
"""A fresh unit of each side, far away, so that neither is forced to pass."""

AIRPORT = VictoryHex("1010", "Airport", "airfield", 7, zone=2, capacity=9)
AIRSTRIP = VictoryHex("2010", "Airstrip", "airfield", 3, capacity=3)
LANDING_GROUND = VictoryHex("2505", "Landing Ground", "airfield", 2, capacity=3)
HARBOUR = VictoryHex("1518", "Harbour", "port", 5, capacity=6)
JETTY = VictoryHex("0518", "Jetty", "port", 3, capacity=3)
STAGING = {f"{column:02}01": "clear staging-a" for column in range(1, 8)}


def at(units, *, result=None, then=4, **settings):
    """A position in which every unscripted die is 4. `result` fills the whole Combat Results Table."""
    trial = position(BYSTANDERS | units, then=then, **settings)
    if result:
        trial.state.pack.combat_results = {0: [result] * 10}
    return trial


def last_combat(trial):
    return trial.events(CombatResolved)[-1]


def reckoning(units, order, side=US, **settings):
    """The strengths and odds of one attack, as reported."""
    return last_combat(at(units, result="NE", active=side, **settings).send(side, order)).reckoning


def finish_cycle(trial):
    """Both sides pass, and play runs on to the next question."""
    cycle = trial.state.turn, trial.state.half
    while (trial.state.turn, trial.state.half) == cycle and not trial.state.outcome:
        trial.send(US if trial.asked(US) else RED, "pass")
    return trial
