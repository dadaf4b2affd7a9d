"""Tells an author where the free bot cannot search, or could search better. Neither is a fault."""

from collections.abc import Iterator, Sequence

import click

from turnery.modules import GameModule
from turnery.studio.check.cases import Case
from turnery.studio.check.report import paragraph


def notes_on_search(module: GameModule, cases: Sequence[Case]) -> Iterator[str]:
    if not module.bots.hooks.may_search or not cases:
        return
    by_size = sorted(cases, key=lambda case: case.players)
    told = set()
    for case in (by_size[0], by_size[-1]):
        found = module.bots.audit(
            case.players, module.new_setup(case.players, case.options).options
        )
        if found.problem and found.fix not in told:
            told.add(found.fix)
            title = f"the search bot plays at random at a table for {case.players}"
            yield _note(module, title, paragraph("why", found.problem), paragraph("fix", found.fix))
        elif found.advice and found.advice not in told:
            told.add(found.advice)
            yield _note(module, "the search bot could be stronger", paragraph("how", found.advice))


def _note(module: GameModule, title: str, *paragraphs: str) -> str:
    return "\n".join([f"{module.name}: {click.style('note', bold=True)}: {title}", *paragraphs])
