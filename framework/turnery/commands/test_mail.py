"""`turnery test-mail`."""

import click

from turnery.commands._mail_options import checked_by, mail_from_option, require_both, smtp_option
from turnery.site.notices.mail import smtp as mail_server
from turnery.site.notices.mail.letters import Item, Letter, compose
from turnery.site.notices.mail.syntax import parse_address, parse_sender, parse_server
from turnery.site.notices.sending import SendingFailed


@click.command()
@click.argument("address", callback=checked_by(parse_address))
@smtp_option
@mail_from_option
def command(address: str | None, smtp: str | None, mail_from: str | None) -> None:
    """Send a test mail to ADDRESS, to try the mail settings."""
    if not address:
        raise click.UsageError("ADDRESS is empty")
    smtp, mail_from = require_both(smtp, mail_from)
    server = parse_server(smtp)
    item = Item("Mail works", "Give the same --smtp and --mail-from to turnery serve.")
    letter = Letter(language="en", subject="A test mail from turnery", items=[item])
    try:
        mail_server.send(server, compose(letter, parse_sender(mail_from), parse_address(address)))
    except SendingFailed as error:
        raise click.ClickException(f"the mail was not sent: {error}") from error
    click.echo(f"{server.host} took a mail for {address}. See that it arrives, and not as spam.")
