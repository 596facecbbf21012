"""The commands `scenarios`, `adjudicate` and `odds` need no database."""

import json
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import AsJson, fail, plain_errors, print_json

if TYPE_CHECKING:
    from pbem.audit.cases import Verdict

Losses = Annotated[
    str, typer.Option(metavar="LIST", help="An order of loss, first lost first.", show_default=False)
]
Technologies = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Such as heavy-bombers. May be repeated.", show_default=False),
]


def scenarios(
    check: Annotated[
        str | None, typer.Option(metavar="FILE", help="Report every fault in a scenario file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the scenarios and the optional rules, or check a scenario of your own."""
    if check is None:
        _list(as_json)
    else:
        _check(check, as_json)


def _check(file: str, as_json: bool) -> None:
    from pbem.games.protocol import BadSetup
    from pbem.games.registry import rule_set
    from pbem.scenario_loader import BadFile, FileProblem, load_scenario

    try:
        scenario = load_scenario(file)
        summary = rule_set(scenario["game"]).describe(scenario)
    except BadSetup as error:
        if as_json:
            unread = FileProblem(file, 1, "", str(error), "Name a scenario file that can be read.")
            faults = [it._asdict() for it in (error.findings if isinstance(error, BadFile) else [unread])]
            print_json({"file": file, "sound": False, "faults": faults})
        elif isinstance(error, BadFile):
            typer.echo(str(error))
        else:
            fail(error)
        raise typer.Exit(1) from error
    if as_json:
        print_json({"file": file, "sound": True, "faults": [], "summary": summary})
        return
    typer.echo(f"{file} is sound.")
    for label, text in summary.items():
        typer.echo(f"  {label}: {text}")


def _list(as_json: bool) -> None:
    from pbem.games import registry
    from pbem.scenario_loader import load_scenario, shipped_scenarios

    lists = {
        "scenarios": {name: load_scenario(name)["summary"] for name in shipped_scenarios()},
        "options": registry.all_options(),
    }
    if as_json:
        entries = {
            title: [{"name": name, "summary": text} for name, text in found.items()]
            for title, found in lists.items()
        }
        print_json(entries)
        return
    indent = " " * (max(len(name) for found in lists.values() for name in found) + 4)
    width = max(shutil.get_terminal_size((110, 24)).columns, len(indent) + 30)
    for title, found in lists.items():
        typer.echo(f"{title.capitalize()}:")
        for name, text in sorted(found.items()):
            first = f"  {name}".ljust(len(indent))
            typer.echo(
                textwrap.fill(
                    text, width, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
                )
            )


def adjudicate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    as_json: AsJson = False,
    events: Annotated[bool, typer.Option("--events", help="Show what happened on the way, too.")] = False,
) -> None:
    """Judge case files. Fails if a case does not get what it expects."""
    from pbem.audit.cases import judge_case, read_cases

    cases = [(case, file.parent) for file in files for case in read_cases(file)]
    failed = 0
    for case, folder in cases:
        verdict = judge_case(case, folder)
        failed += bool(verdict.unmet)
        if as_json:
            print_json(verdict.data() | (verdict.story() if events else {}))
            lines = [f"{verdict.name}: {fault}" for fault in verdict.unmet]
        else:
            typer.echo(f"{'FAIL' if verdict.unmet else 'ok  '} {verdict.name}")
            lines = [f"     {line}" for line in _account(verdict, with_position="expect" not in case)]
            lines += [f"     {json.dumps(event)}" for event in verdict.story()["events"] if events]
        for line in lines:
            typer.echo(line, err=as_json)
    typer.echo(f"{len(cases) - failed} passed, {failed} failed", err=as_json)
    raise typer.Exit(1 if failed else 0)


def _account(verdict: "Verdict", with_position: bool) -> Iterator[str]:
    """Yields what a case failed to meet, and all that happened if it expects nothing."""
    yield from verdict.unmet
    if with_position:
        for problem in verdict.data()["problems"]:
            yield f"mail {problem['mail']}, line {problem['line']}: {problem['message']}"
        for roll in verdict.rolls:
            purpose = ", ".join(map(str, roll.purpose.data().values()))
            yield f"roll {roll.number} ({purpose}): {list(roll.faces)}"
        yield from (f"{key}: {json.dumps(value)}" for key, value in verdict.position.items())


def odds(
    attackers: Annotated[str, typer.Argument(metavar="ATTACKERS", help='Such as "3 infantry, 1 armor".')],
    defenders: Annotated[str, typer.Argument(metavar="DEFENDERS", help='Such as "2 infantry, 1 aa".')],
    attacker_loses: Losses = "",
    defender_loses: Losses = "",
    attacker_tech: Technologies = None,
    defender_tech: Technologies = None,
    bombard: Annotated[
        int, typer.Option(metavar="N", min=0, help="Battleships that fire a support shot.")
    ] = 0,
    bombard_cruisers: Annotated[
        int, typer.Option(metavar="N", min=0, help="Cruisers that do so, in the editions that have them.")
    ] = 0,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="An optional rule, such as low-luck. May be repeated."),
    ] = None,
    scenario: Annotated[str, typer.Option(metavar="NAME_OR_FILE", help="Whose units to use.")] = "classic",
    as_json: AsJson = False,
) -> None:
    """Give the exact odds of a battle that is fought to the end."""
    from pbem.games import registry
    from pbem.games.protocol import Forces
    from pbem.scenario_loader import load_scenario
    from pbem.text.problems import Refused

    with plain_errors(Refused):
        # A scenario with no seats of its own has to be given some.
        game = registry.create(load_scenario(scenario), registry.read_options(option or ()), ("A", "B"))
        figures, answer = game.odds(
            Forces(attackers, attacker_loses, tuple(attacker_tech or ()), bombard, bombard_cruisers),
            Forces(defenders, defender_loses, tuple(defender_tech or ())),
        )
    if as_json:
        print_json(figures)
        return
    from pbem.reports.render import render_for_terminal

    typer.echo(render_for_terminal(f"{game.kind}/answer", {"answer": answer, "question": ""}))
