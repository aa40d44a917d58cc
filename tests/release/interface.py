"""Lists what the manual shows a program, one promise to a line. A later release may only add lines."""

import argparse
import inspect
import json
import pkgutil
import re
from pathlib import Path

import msgspec
from django.core.management import get_commands, load_command_class
from django.urls import get_resolver

import pbem
from games.kit.catalogue import find_game
from games.kit.events import Event
from games.kit.syntax import Word, _leaves, grammar
from pbem.mail.commands import COMMANDS

GAMES = ("fifth-corps", "second-fleet", "light-division", "sacred-oil", "open-table")
ROOT = Path(__file__).parents[2]


def promises():
    games = (f"{name} {line}" for name in GAMES for line in _game(find_game(name)))
    mail = (f"mail {word}" for word in COMMANDS)
    return {*_routes(get_resolver().url_patterns), *_commands(), *_settings(), *_python_names(), *mail, *games}


def _routes(patterns, prefix="/"):
    for each in patterns:
        path = prefix + re.sub("<[^>]*>", "*", str(each.pattern))
        yield from _routes(each.url_patterns, path) if hasattr(each, "url_patterns") else [f"route {path}"]


def _commands():
    for name, app in get_commands().items():
        if app.startswith("pbem."):
            yield from _flags(f"pbem {name}", load_command_class(app, name).create_parser("pbem", name))


def _flags(words, parser):
    yield words
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _flags(f"{words} {name}", inner)
        elif action.help != argparse.SUPPRESS and action.dest != "help":
            yield from (f"{words} {flag}" for flag in action.option_strings)


def _settings():
    for path in Path(pbem.__file__).parent.rglob("*.py"):
        yield from (f"setting {name}" for name in re.findall(r'"(PBEM_[A-Z_]+)"', path.read_text("utf-8")))


def _python_names():
    """Each line of the file has a package or module, and then names in it. A class brings its public members."""
    for line in Path(__file__).with_name("python_names.txt").read_text().splitlines():
        module, *names = line.split()
        for name in names:
            yield from _definition(f"python {module}.{name}", pkgutil.resolve_name(f"{module}.{name}"))


def _definition(name, value):
    yield name
    if inspect.isclass(value):
        for member in {**vars(value), **inspect.get_annotations(value)}:
            if not member.startswith("_") or (member == "__init__" and inspect.isfunction(value.__init__)):
                yield from _definition(f"{name}.{member}", inspect.getattr_static(value, member, None))
    elif inspect.isfunction(function := getattr(value, "__func__", value)):
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            yield f"{name}({each.name}{'' if each.kind == each.KEYWORD_ONLY else f' at {place}'})"
            yield from [f"{name}({each.name} optional)"] * (each.default is not each.empty)


def _game(game):
    yield from (f"scenario {each.name}" for each in game.scenarios(game.components()))
    yield from (f"option {name}" for name in game.options)
    for event in game._declared(Event):
        yield f"event {event.__name__}"
        yield from (f"event {event.__name__}.{field}" for field in event.__struct_fields__)
    for phrase in (*game.language.orders, *game.language.policies.values(), *game.language.conditions):
        for leaf in _leaves(grammar(phrase).parts):
            yield from (f"word {phrase.__name__} {word}" for word in _words(leaf))


def _words(leaf):
    if isinstance(leaf, Word):
        return leaf.spellings
    return [f"{{{leaf.name}}}", *(leaf.kind if isinstance(leaf.kind, tuple) else ())]


def snippets(docs=ROOT / "docs"):
    """Return, by game, the Python example on its page of the manual."""
    pages = {name: (docs / "games" / f"{name}.md").read_text("utf-8") for name in GAMES}
    return {name: code for name, page in pages.items() for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL)}


def examples():
    """By game, each phrase's example as a line of a script, with what it means."""
    return {name: _examples(find_game(name)) for name in GAMES}


def _examples(game):
    language = game.language
    forms = {"{}": language.orders, "standing {}": language.policies.values(), "stop if {}": language.conditions}
    return {
        line: meaning(game, line) for form, kinds in forms.items() for line in (form.format(k.example) for k in kinds)
    }


def meaning(game, line):
    """Fields at their defaults are left out, so a phrase may gain a clause."""
    return json.loads(msgspec.json.encode(game.language.statement(line)))


def api_promises(document):
    """The operations, parameters, answers and fields of an OpenAPI document."""
    found = set()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            found |= {f"{method} {path} takes {each['name']}" for each in operation.get("parameters", ())}
            found |= {f"{method} {path} answers {status}" for status in operation["responses"]}
    for name, schema in document["components"]["schemas"].items():
        found |= {f"{name}.{field}" for field in schema.get("properties", ())}
        found |= {
            f"{name}.{field} optional" for field in {*schema.get("properties", ())} - {*schema.get("required", ())}
        }
    return found
