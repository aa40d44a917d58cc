"""Declares what a force does when something happens on its way (8.2, 19.2, 23.2). `hold` keeps its course."""

from typing import Literal

from games.kit.fields import Hex
from games.kit.orders import Order, Policy
from games.second_fleet.rules.decisions import owns
from games.second_fleet.state import AIRCRAFT, State


class Divert(Order):
    to: Hex
    via: list[Hex] = []
    anyway: bool = False

    syntax = "divert to {to} [via {via}] [anyway]"
    help = "Go elsewhere with the movement that is left. Aircraft give up their attack, and land there."
    example = "divert to 3313"


class CoursePolicy(Policy):
    how: Literal["keep", "stop"] = "keep"
    toward: Hex | None = None

    syntax, example = "course {how} [or toward {toward}]", "course stop"
    help = "Whether a move goes on after SOSUS detects it or mines hit it. With `or toward`, it turns that way."
    wording = "detected; halt = stop; carry on|keep going|press on = keep; if|when|sub|submarine ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign or ("no-air-activation" not in view.rules.special and owns(view, AIRCRAFT))
