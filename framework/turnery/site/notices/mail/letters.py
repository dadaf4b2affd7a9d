"""Lays a mail out, as plain text and as HTML."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, Template

from turnery.paths import TEMPLATES

# At the usual width, a long List-Unsubscribe would be folded into encoded words that nobody reads.
_POLICY = policy.SMTP.clone(max_line_length=998)


class Link(NamedTuple):
    label: str
    url: str


class Item(NamedTuple):
    title: str
    text: str
    link: Link | None = None


@dataclass(frozen=True, kw_only=True)
class Letter:
    """What a mail says, all in `language`."""

    language: str
    subject: str
    greeting: str = ""
    items: Sequence[Item]
    footnote: str = ""
    settings: Link | None = None
    unsubscribe: Link | None = None

    @property
    def footer_links(self) -> list[Link]:
        return [link for link in (self.settings, self.unsubscribe) if link]


def compose(letter: Letter, sender: Address, recipient: str) -> EmailMessage:
    mail = EmailMessage(policy.SMTP)
    # The library would decode a name such as "=?utf-8?q?=0A?=", line break and all.
    mail["Subject"] = " ".join(letter.subject.split()).replace("=?", "=\u200b?")
    mail["From"] = sender
    mail["To"] = Address(addr_spec=recipient)
    mail["Date"] = formatdate(usegmt=True)
    mail["Message-ID"] = make_msgid(domain=sender.domain)
    mail["Auto-Submitted"] = "auto-generated"
    html = _template().render(letter=letter, site=sender.display_name)
    mail.set_content(_plain_text(letter), cte="quoted-printable")
    mail.add_alternative(html, subtype="html", cte="quoted-printable")
    mail["Content-Language"] = letter.language
    if letter.unsubscribe:
        mail["List-Unsubscribe"] = f"<{letter.unsubscribe.url}>"
        mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail.policy = _POLICY
    return mail


def _plain_text(letter: Letter) -> str:
    paragraphs = [[letter.greeting]]
    paragraphs += [
        [item.title, item.text, item.link.url if item.link else ""] for item in letter.items
    ]
    paragraphs += [[letter.footnote], *(list(link) for link in letter.footer_links)]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in paragraphs if any(lines)) + "\n"


@functools.cache
def _template() -> Template:
    loader = FileSystemLoader(TEMPLATES)
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("notices/mail.html")
