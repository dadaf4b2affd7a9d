"""`turnery translate`: extract text and update catalogues."""

from pathlib import Path

import click
from babel import Locale, UnknownLocaleError

from turnery.modules.catalog import games_in
from turnery.views.i18n.catalogues import catalogue_faults, update_catalogue
from turnery.views.i18n.extraction import game_texts, site_texts
from turnery.views.i18n.translations import (
    LANGUAGES,
    SITE_FOLDER,
    SOURCE_LANGUAGE,
    TranslationError,
    catalogue_path,
)


def _known_languages(
    context: click.Context, parameter: click.Parameter, codes: tuple[str, ...]
) -> list[str]:
    try:
        languages = [str(Locale.parse(code.replace("-", "_"))) for code in codes]
    except (ValueError, UnknownLocaleError) as error:
        raise click.BadParameter(f"{error}; give a code such as fr") from None
    if SOURCE_LANGUAGE in languages:
        raise click.BadParameter("English is the language of the source; it has no catalogue")
    return languages or [code for code in LANGUAGES if code != SOURCE_LANGUAGE]


@click.command()
@click.argument(
    "game_path", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--site", is_flag=True, help="The site's own catalogue.")
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="CODE",
    callback=_known_languages,
    help="A language, such as fr. Default: all that the site offers.",
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a translation is lacking.")
def command(game_path: Path | None, site: bool, languages: list[str], check: bool) -> None:
    """Update the translation catalogues of a game or of the site.

    GAME_PATH is the game's folder or the one above; without it and --site, the current folder.
    """
    try:
        targets = [(SITE_FOLDER, site_texts())] if site else []
        if game_path or not site:
            given = game_path or Path()
            inside = [given / game.relative_to(given.resolve()) for game in games_in(given)]
            targets += [(folder, game_texts(folder)) for folder in inside or [given]]
        whole = True
        for folder, texts in targets:
            for language in languages:
                if not check:
                    update_catalogue(texts, folder, language)
                faults = catalogue_faults(texts, folder, language)
                whole = whole and not faults
                if check and faults:
                    click.echo("\n".join(faults), err=True)
                path = click.format_filename(catalogue_path(folder, language))
                click.echo(f"{path}: {len(texts) - len(faults)} of {len(texts)} translated")
    except TranslationError as error:
        raise click.ClickException(str(error)) from None
    if check and not whole:
        raise SystemExit(1)
