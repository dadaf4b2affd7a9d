"""The Jinja environment in which a game's view.html runs."""

from __future__ import annotations

import traceback
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import (
    FileSystemLoader,
    StrictUndefined,
    Template,
    TemplateNotFound,
    TemplateSyntaxError,
    nodes,
)
from jinja2.debug import rewrite_traceback_stack

from turnery.views.assets.files import game_assets
from turnery.views.i18n.translations import install, translator
from turnery.views.render.attributes import plain
from turnery.views.render.helpers import Helpers
from turnery.views.render.purity import prepare_for_reuse
from turnery.views.render.shortcuts import QuickContext, QuickEnvironment

if TYPE_CHECKING:
    from turnery.modules import GameModule

VIEW_FILE = "view.html"


class ViewError(Exception):
    """A game's template failed. The text reads `FILE:LINE: CAUSE`."""

    @classmethod
    def of(cls, error: Exception, folder: Path) -> ViewError:
        """For the exception being handled."""
        if isinstance(error, TemplateSyntaxError):
            return cls(f"{error.filename}:{error.lineno}: {error.message}")
        frames = traceback.extract_tb(rewrite_traceback_stack().__traceback__)
        where = next(
            (f"{f.filename}:{f.lineno}" for f in reversed(frames) if f.filename.endswith(".html")),
            str(folder / VIEW_FILE),
        )
        if isinstance(error, TemplateNotFound):
            return cls(f"{where}: there is no file {error.name}")
        return cls(f"{where}: {type(error).__name__}: {error}")


class _GameEnvironment(QuickEnvironment):
    reads_moves = False
    """Whether any template may read `moves`, which is costly to list."""

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = super()._parse(source, name, filename)
        self.reads_moves |= any(node.name == "moves" for node in tree.find_all(nodes.Name))
        self.reads_moves |= any(tree.find_all((nodes.Include, nodes.Extends)))
        imports: Any = tree.find_all((nodes.Import, nodes.FromImport))
        self.reads_moves |= any(node.with_context for node in imports)
        prepare_for_reuse(tree, self, name)
        return tree


class GameTemplate:
    """A game's view.html, compiled for one language."""

    def __init__(self, module: GameModule, language: str) -> None:
        reader = translator(language, module.folder)
        environment = _GameEnvironment(
            loader=FileSystemLoader(module.folder, encoding="utf-8-sig"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        install(environment, lambda: reader)
        # The same view must always give the same page.
        del environment.globals["lipsum"], environment.filters["random"]
        environment.policies["json.dumps_kwargs"] = {"default": plain}
        environment.globals.update(Helpers(reader, game_assets(module).sprites).by_name())
        environment.globals["material"] = module.material
        self.environment = environment
        self._template: Template = environment.get_template(VIEW_FILE)
        self._globals = dict(environment.globals)
        self.reads_moves = environment.reads_moves

    def render(self, variables: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The output, and what the template defined at its top level."""
        template = self._template
        context = QuickContext(
            template.environment, self._globals | variables, template.name, template.blocks
        )
        return "".join(template.root_render_func(context)), context.vars


_compiled: dict[int, dict[str, GameTemplate]] = {}


def game_template(module: GameModule, language: str) -> GameTemplate:
    """Compiled once; a reloaded game is a new module."""
    if id(module) not in _compiled:
        _compiled[id(module)] = {}
        weakref.finalize(module, _compiled.pop, id(module), None)
    by_language = _compiled[id(module)]
    if language not in by_language:
        by_language[language] = GameTemplate(module, language)
    return by_language[language]
