"""Hands a mail to the operator's server."""

import functools
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage

from turnery.site.notices.mail.syntax import SmtpServer
from turnery.site.notices.sending import SOCKET_TIMEOUT, Rejected, SendingFailed

_tls = functools.cache(ssl.create_default_context)


def send(server: SmtpServer, mail: EmailMessage) -> None:
    """Raises Rejected if the server refuses this mail for good, and otherwise SendingFailed."""
    where = f"{server.host}:{server.port}"
    try:
        with closing(_connect(server, mail["From"].addresses[0].domain)) as client:
            _sign_in(client, server)
            client.send_message(mail)
            with suppress(OSError):  # the mail is taken, so a bad goodbye must not send it again
                client.quit()
    except smtplib.SMTPRecipientsRefused as error:
        [(code, reason)] = error.recipients.values()
        failure = Rejected if code >= 500 else SendingFailed
        raise failure(f"{where} refused the recipient: {code} {_text(reason)}") from error
    except smtplib.SMTPResponseException as error:
        is_final = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        failure = Rejected if is_final else SendingFailed
        raise failure(f"{where} answered {error.smtp_code} {_text(error.smtp_error)}") from error
    except (OSError, UnicodeError) as error:
        raise SendingFailed(f"{where}: {error}") from error


def _connect(server: SmtpServer, own_name: str) -> smtplib.SMTP:
    host, port = server.host, server.port
    if server.tls:
        return smtplib.SMTP_SSL(host, port, own_name, timeout=SOCKET_TIMEOUT, context=_tls())
    return smtplib.SMTP(host, port, own_name, timeout=SOCKET_TIMEOUT)


def _sign_in(client: smtplib.SMTP, server: SmtpServer) -> None:
    client.ehlo_or_helo_if_needed()
    if server.starttls and client.has_extn("starttls"):
        client.starttls(context=_tls())
    elif server.starttls and server.user and not server.is_local:
        raise SendingFailed(
            f"{server.host} offers no STARTTLS, so the password was not sent. "
            "Use smtps://, or add ?starttls=no to send it in the clear"
        )
    if server.user:
        client.login(server.user, server.password)


def _text(reply: bytes | str) -> str:
    return reply.decode(errors="replace") if isinstance(reply, bytes) else reply
