"""Lists what Sparring declares to other programs, a fact to a line."""

import dataclasses
import inspect

import typer
from fastapi.routing import APIWebSocketRoute

import sparring
from sparring.arena.outside import openspiel
from sparring.catalog.agents import agent_names
from sparring.catalog.learners import learner_names
from sparring.cli.main import app
from sparring.games.draughts import engine, rule_based
from sparring.games.draughts.dxp.client import DxpSettings
from sparring.games.draughts.hub import client
from sparring.games.draughts.training import network as patterns
from sparring.games.registry import GAMES, profiles
from sparring.games.tiles.course import program
from sparring.games.tiles.search import expectimax
from sparring.games.tiles.training import settings as tiles
from sparring.learn.neural import q_network, zero
from sparring.learn.ntuple import settings as board
from sparring.learn.tabular import matchbox, q_table
from sparring.search.mcts import agent as mcts
from sparring.search.mcts import puct
from sparring.search.minimax import agent as minimax
from sparring.search.minimax import solver
from sparring.web import routes as pages
from sparring.web.app import new_app
from sparring.web.guard import API

BUILT_BY_USERS = sparring.Geometry, sparring.Look, sparring.MoveValue, sparring.PdnMove, sparring.Symmetry
LEARNER_SETTINGS = {
    "matchbox": matchbox.Settings,
    "q-table": q_table.Settings,
    "ntuple-in-board-games": board.Settings,
    "ntuple-in-tile-games": tiles.Settings,
    "mlp-and-dqn": q_network.Settings,
    "zero": zero.Settings,
    "patterns": patterns.Settings,
}
AGENT_SETTINGS = {
    "mcts": mcts.MctsSettings,
    "minimax": minimax.MinimaxSettings,
    "expectimax": expectimax.ExpectimaxSettings,
    "perfect": solver.SolverSettings,
    "rules": rule_based.RuleBasedSettings,
    "hub": client.HubSettings,
    "dxp": DxpSettings,
    "shell": program.ShellSettings,
    "openspiel": openspiel.SpielSettings,
    "file-of-matchbox": matchbox.PlaySettings,
    "file-of-a-network": puct.PuctSettings,
    "file-of-patterns": engine.DraughtsSettings,
}


def parameters(name, function):
    """One line for the positional parameters, whose order matters, and one for each keyword."""
    found = [one.replace(annotation=one.empty) for one in inspect.signature(function).parameters.values()]
    placed = [str(one) for one in found if one.kind != one.KEYWORD_ONLY and one.name != "self"]
    yield f"python {name}({', '.join(placed)})"
    yield from (f"python {name}(*, {one})" for one in found if one.kind == one.KEYWORD_ONLY)


def members(name, kind, instance=None):
    """Its own public members, without those that a tuple, an exception or a library's base class brings."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("sparring.")]
    names = {member for base in ours for member in [*vars(base), *inspect.get_annotations(base)]}
    for member in sorted(names | set(vars(instance) if instance else ())):
        if not member.startswith("_"):
            found = getattr(kind, member, None)
            routine = inspect.isfunction(found) or inspect.ismethod(found)
            yield from parameters(f"{name}.{member}", found) if routine else [f"python {name}.{member}"]


def python():
    trained = sparring.train("sticks", games=1)
    for name in sparring.__all__:
        thing = getattr(sparring, name)
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif not inspect.isclass(thing):
            yield f"python {name}"
        elif issubclass(thing, sparring.SparringError) and thing is not sparring.SparringError:
            yield from (f"python {name} is a {base.__name__}" for base in thing.__bases__)
        else:
            yield from parameters(name, thing) if thing in BUILT_BY_USERS else [f"python {name}"]
            yield from members(name, thing, trained if thing is sparring.TrainedAgent else None)


def commands():
    top = typer.main.get_command(app)
    members = {
        f"{name} {member}": command
        for name, group in top.commands.items()
        for member, command in getattr(group, "commands", {}).items()
    }
    for name, command in {"sparring": top, **top.commands, **members}.items():
        shown = [one for one in command.params if not getattr(one, "hidden", False)]
        placed = [one for one in shown if one.param_type_name == "argument"]
        forms = [
            ("{}" if one.required else "[{}]").format(one.name.upper() + "..." * (one.nargs < 0)) for one in placed
        ]
        yield " ".join(["command", name, *forms])
        for option in shown:
            yield from (
                f"command {name} {flag}" for flag in option.opts + option.secondary_opts if option not in placed
            )


def names():
    for kind, known in {"game": GAMES, "agent": agent_names(), "learner": learner_names()}.items():
        yield from (f"{kind} {name}" for name in known)
    for name, profile in profiles().items():  # A game's defaults are part of what its name means.
        yield from (f"game {name}:{field.name}={field.default}" for field in dataclasses.fields(profile.rules))
    for kind, owners in {"agent": AGENT_SETTINGS, "learner": LEARNER_SETTINGS}.items():
        for name, settings in owners.items():
            yield from (f"{kind} {name}:{field.name.rstrip('_')}" for field in dataclasses.fields(settings))


def routes():
    for router in (module.router for module in vars(pages).values() if hasattr(module, "router")):
        yield from (f"route SOCKET {API}{one.path}" for one in router.routes if isinstance(one, APIWebSocketRoute))
    schema = new_app(dataclasses.make_dataclass("Site", ["keys", "roster"])(None, None)).openapi()
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            yield (line := f"route {method.upper()} {path}")
            yield from (f"{line} ?{one['name']}" for one in route.get("parameters", ()) if one["in"] == "query")
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            for form in body.get("anyOf", [body]):
                model = schema["components"]["schemas"].get(form.get("$ref", "").rpartition("/")[2], {})
                for field in model.get("properties", ()):
                    yield f"{line} {field}{' required' * (field in model.get('required', ()))}"
