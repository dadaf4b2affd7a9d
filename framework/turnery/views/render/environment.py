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
from turnery.views.i18n.translations import MARKERS, install, translator
from turnery.views.render.attributes import plain
from turnery.views.render.calls import PlainEnvironment, ReusingEnvironment
from turnery.views.render.compiler import VIEW_FILE
from turnery.views.render.drawn import joined
from turnery.views.render.helpers import Helpers
from turnery.views.render.offered import called_helpers
from turnery.views.render.parts.close_look import close_look
from turnery.views.render.parts.dice import DiceHelpers
from turnery.views.render.parts.maps import MapHelpers
from turnery.views.render.parts.preview import PreviewHelpers
from turnery.views.render.parts.scores import ScoreHelpers

if TYPE_CHECKING:
    from turnery.modules import GameModule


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


class _Inspecting(PlainEnvironment):
    reads_moves = False
    """Whether any template may read `moves`, which is costly to list."""
    sets_namespaces = False

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = super()._parse(source, name, filename)
        self.reads_moves |= any(node.name == "moves" for node in tree.find_all(nodes.Name))
        self.reads_moves |= any(tree.find_all((nodes.Include, nodes.Extends)))
        imports: Any = tree.find_all((nodes.Import, nodes.FromImport))
        self.reads_moves |= any(node.with_context for node in imports)
        self.sets_namespaces |= any(tree.find_all(nodes.NSRef))
        return tree


class _Reusing(_Inspecting, ReusingEnvironment):
    pass


class GameTemplate:
    """A game's view.html, compiled for one language. Without `reuse` it is plain Jinja."""

    def __init__(self, module: GameModule, language: str, reuse: bool) -> None:
        reader = translator(language, module.folder)
        environment = self.environment = (_Reusing if reuse else _Inspecting)(
            module.material,
            loader=FileSystemLoader(module.folder, encoding="utf-8-sig"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
        )
        install(environment, lambda: reader)
        # The same view must always give the same page.
        del environment.globals["lipsum"], environment.filters["random"]
        environment.policies["json.dumps_kwargs"] = {"default": plain}
        sprites = game_assets(module).sprites
        parts: dict[str, Any] = {"close_look": close_look}
        for kind in (MapHelpers, PreviewHelpers, DiceHelpers, ScoreHelpers):
            parts |= kind(reader, sprites).by_name()
        helpers = Helpers(reader, sprites).by_name() | called_helpers(parts, module.folder)
        helpers |= {name: environment.globals[name] for name in MARKERS}
        environment.globals.update(helpers)
        environment.trust(helpers.values())
        self._template: Template = environment.get_template(VIEW_FILE)
        self._globals = dict(environment.globals)
        self.reads_moves = environment.reads_moves
        self._copies_material = False

    def copy_material(self) -> None:
        """From now on each drawing gets a copy of the material, which it may change."""
        self._copies_material = True
        if isinstance(self.environment, ReusingEnvironment):
            self.environment.reuse.is_on = False

    def render(self, variables: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The output, and what the template defined at its top level."""
        template, environment = self._template, self.environment
        if self._copies_material:
            copy = environment.material.copy()
            environment.globals["material"] = self._globals["material"] = copy
        if environment.had_effect or environment.sets_namespaces or self._copies_material:
            self._forget_imports()
        context = environment.context_class(
            environment, self._globals | variables, template.name, template.blocks
        )
        context.shadows = None  # type: ignore[attr-defined]
        return joined([*template.root_render_func(context)]), context.vars

    def _forget_imports(self) -> None:
        """Jinja keeps an imported file's variables, in which one viewer may have left something."""
        self.environment.had_effect = False
        for template in (self.environment.cache or {}).values():
            template._module = None


_compiled: dict[int, dict[tuple[str, bool], GameTemplate]] = {}


def game_template(module: GameModule, language: str, reuse: bool = True) -> GameTemplate:
    """Compiled once; a reloaded game is a new module."""
    if id(module) not in _compiled:
        _compiled[id(module)] = {}
        weakref.finalize(module, _compiled.pop, id(module), None)
    compiled = _compiled[id(module)]
    if (language, reuse) not in compiled:
        compiled[language, reuse] = GameTemplate(module, language, reuse)
    return compiled[language, reuse]
