"""Reads the files that play alone may never reach."""

from collections.abc import Iterator

from jinja2 import Environment, nodes

from turnery.modules import GameModule
from turnery.trial.faults import Fault
from turnery.views.assets.files import game_assets
from turnery.views.i18n.translations import (
    LANGUAGES,
    TranslationError,
    catalogue_path,
    read_catalogue,
)
from turnery.views.render.compiler import VIEW_FILE
from turnery.views.render.environment import ViewError, game_template


def file_faults(module: GameModule) -> Iterator[Fault]:
    """A template that does not compile, and a catalogue, stylesheet or picture that is lost."""
    yield from (Fault("load", loss) for loss in game_assets(module).losses)
    for language in LANGUAGES:
        try:
            read_catalogue(catalogue_path(module.folder, language), language)
        except TranslationError as error:
            yield Fault.of("load", error, module.folder)
    try:
        yield from _missing_templates(game_template(module, "en").environment)
    except Exception as error:
        yield Fault.of("render", ViewError.of(error, module.folder), module.folder)


def _missing_templates(environment: Environment) -> Iterator[Fault]:
    """Compiles each template that view.html names, directly or not."""
    assert environment.loader
    names, present = [VIEW_FILE], set(environment.loader.list_templates())
    for name in names:
        environment.get_template(name)
        tree = environment.parse(environment.loader.get_source(environment, name)[0], name)
        for node in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
            target = getattr(node, "template", None)
            if not isinstance(target, nodes.Const) or not isinstance(target.value, str):
                continue
            wanted = target.value.removeprefix("./").lstrip("/")
            if wanted in present:
                names += {wanted}.difference(names)
            elif not getattr(node, "ignore_missing", False):
                yield Fault("render", f"{name}:{node.lineno}: there is no file {wanted}")
