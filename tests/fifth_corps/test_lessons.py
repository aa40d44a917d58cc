"""The lesson that rolls dice can be played as written, whatever they show."""

from itertools import product

from games.fifth_corps.components import FACES
from games.fifth_corps.position import GAME, Position
from games.fifth_corps.rules.combat.battle import Fought


def test_the_attack_lesson_works_with_every_pair_of_dice():
    (lesson,) = (each for each in GAME.lessons if each.slug == "attack")
    for dice in product(FACES, FACES):
        game = Position(GAME, GAME.opening(lesson.scenario, (), GAME.lesson_pack), dice)
        for step in lesson.steps:
            game.pact(*step.orders)
        assert [fight.reckoning for fight in game.events(Fought)] == [
            "11 to 3 is 3-1 in flat; town -1: column 5",
            "13 to 3 is 4-1 in flat; chemicals +2; town -1: column 8",
        ]
