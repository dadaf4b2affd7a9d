"""The options that name the mail server. Imports nothing that gevent would need to patch first."""

from collections.abc import Callable

import click

from turnery.site.notices.mail.syntax import parse_sender, parse_server


def checked_by(
    parse: Callable[[str], object],
) -> Callable[[click.Context, click.Parameter, str | None], str | None]:
    def check(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
        try:
            if text:
                parse(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from error
        return text or None

    return check


smtp_option = click.option(
    "--smtp",
    metavar="URL",
    callback=checked_by(parse_server),
    envvar="TURNERY_SMTP",
    show_envvar=True,
    help="The mail server, as in smtp://user:password@mail.example:587 or smtps://…",
)
mail_from_option = click.option(
    "--mail-from",
    metavar="ADDRESS",
    callback=checked_by(parse_sender),
    envvar="TURNERY_MAIL_FROM",
    show_envvar=True,
    help="The sender of the site's mail, as in 'Our club <games@club.example>'.",
)


def require_both(smtp: str | None, mail_from: str | None) -> tuple[str, str]:
    if not smtp:
        raise click.ClickException("Mail needs --smtp URL, the server that sends it.")
    if not mail_from:
        raise click.ClickException("Mail needs --mail-from ADDRESS, its sender.")
    return smtp, mail_from
