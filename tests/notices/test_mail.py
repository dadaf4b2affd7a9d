"""Addresses, mailed notices and forgotten passwords, against a mail server on loopback."""

import re
import time
from functools import partial
from unittest import mock

from support.clients import at_once, wait_until
from support.post import link_in, text_in
from support.visitors import PASSWORD, open_site, text_of, unique
from turnery.site.notices.mail.mailer import MAILS_PER_DAY
from turnery.storage.notices import Kind, add_notice
from turnery.tables.speeds import DAY, HOUR

DELAY = 301
TURN = "Your turn in Lanterns"


def tell(post, member, name="Spring Cup"):
    with post.site.services.database.write() as conn:
        about = {"tournament": unique("cup"), "details": {"name": name, "rank": 2}}
        add_notice(conn, Kind.TOURNAMENT_ENDED, [member.user.id], **about)
    post.run()


def ask_for_reset(post, who):
    post.site.services.notices.addresses.ask_for_reset(who)
    post.run()


def test_an_address_is_used_only_once_its_link_is_opened(post):
    ann, stranger = post.site.member("Ann"), post.site.visitor()
    ann.address = "Ann+games@xn--bcher-kva.test"
    for address in ("", "ann", "a@b", "a@b.test\r\nBcc: c@d.test", "a@b.test, c@d.test", "a b@c.d"):
        answer = ann.submit("/email", address=address, password=PASSWORD)
        assert "not an e-mail address" in text_of(answer)
    answer = ann.submit("/email", address=ann.address, password="a guess")
    assert "not your current password" in text_of(answer) and ann.address in answer.text

    ann.do("/email", address="old@club.test", password=PASSWORD)
    post.run()
    ann.do("/email", address=" Ann+games@Bücher.test ", password=PASSWORD)
    tell(post, ann)
    ask_for_reset(post, ann.user.name)
    post.wait(DELAY)
    assert ann.get(link_in(post.mail.to("old@club.test")[0])).status_code == 410
    [mail] = post.mail.to(ann.address)
    stranger.read(link_in(mail))  # as a mail filter would
    assert "Not confirmed yet" in ann.read("/notices/settings")
    stranger.do(link_in(mail))
    assert "Not confirmed yet" not in ann.read("/notices/settings")


def test_unseen_notices_go_in_one_mail_once_and_not_for_every_move(post):
    ann, bob = post.member("Ann"), post.member("Bob")
    table = post.daily(ann, bob)
    post.run()
    assert post.subjects(ann) == []
    bob.read("/notices")
    post.mail.answers.append("451 Later")
    post.wait(DELAY)
    with mock.patch("time.time", return_value=time.time() + 6):
        at_once(*(partial(post.run, worker) for worker in (post.site, post.another_worker())))
    assert (post.subjects(ann), post.subjects(bob)) == ([f"{TURN} (and 1 more)"], [])
    [mail] = post.mail.to(ann.address)
    assert link_in(mail) == f"http://localhost/tables/{table}"
    assert re.search(r"With Bob\d+ · 24 hours left", text_in(mail))

    post.site.act(table, ann, "light")
    post.site.act(table, bob, "light")
    post.run()
    post.wait(DELAY)
    assert len(post.subjects(ann)) == 1
    post.wait(HOUR)
    assert (post.subjects(ann)[1:], post.subjects(bob)) == ([TURN], [])


def test_a_day_has_its_limit_and_the_rest_waits(post):
    ann = post.member("Ann")
    for _ in range(MAILS_PER_DAY + 2):
        tell(post, ann)
        post.wait(DELAY)
    assert len(post.subjects(ann)) == MAILS_PER_DAY
    post.wait(DAY)
    assert post.subjects(ann)[MAILS_PER_DAY:] == ["Spring Cup is over (and 1 more)"]


def test_names_stay_text_and_one_post_unsubscribes(post):
    ann, name = post.member("Ann"), "<b>Été</b> =?utf-8?q?=0ABcc:x?=\nBcc: x@club.test"
    tell(post, ann, name)
    post.wait(DELAY)
    [mail] = post.mail.to(ann.address)
    assert (mail.recipients, mail["Bcc"]) == ([ann.address], None)
    assert mail["Subject"].startswith("<b>Été</b> ") and mail.raw.isascii()
    assert "&lt;b&gt;Été" in mail.get_body("html").get_content()

    link = re.search(r"^List-Unsubscribe: <(http\S+)>\r$", mail.raw.decode(), re.MULTILINE)[1]
    assert link in text_in(mail) and mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    tell(post, ann)
    program = post.site.app.test_client()
    assert program.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert program.post(link + "x").status_code == 410
    post.wait(DELAY)
    assert len(post.subjects(ann)) == 1
    ann.do("/email/topics", topic="tournaments")
    tell(post, ann)
    post.daily(ann, post.site.guest())
    post.run()
    post.wait(DELAY)
    assert post.subjects(ann)[1:] == ["Spring Cup is over"]


def test_a_reset_link_works_once_and_expires_and_tells_nothing(post):
    ann, visitor = post.member("Ann"), post.site.visitor()
    name = ann.user.name
    answers = [
        visitor.do("/password/forgotten", who=who) for who in ("nobody", ann.address.upper())
    ]
    assert answers[0] == answers[1]
    [mail] = wait_until(lambda: post.run() or post.mail.to(ann.address))
    link = link_in(mail)
    with mock.patch("time.time", return_value=time.time() + HOUR + 2):
        assert visitor.get(link).status_code == 410
    assert visitor.get(link.replace("/reset/", "/reset/x")).status_code == 410
    assert visitor.get(link.replace("password/reset", "email/confirm")).status_code == 410
    assert "at least 8" in text_of(visitor.submit(link, password="short"))

    rivals = [partial(post.site.visitor().submit, link, password="a new secret") for _ in range(2)]
    assert sorted(answer.status_code for answer in at_once(*rivals)) == [303, 410]
    assert ann.user is None
    visitor.do("/login", name=name, password="a new secret")


def test_confirmations_and_resets_are_limited(post):
    ann, limited = post.member("Ann"), post.another_worker(rate_limits=True)
    bob, cy = limited.member("Bob"), limited.member("Cy")
    bob.do("/email", address="victim@club.test", password=PASSWORD)
    for _ in range(4):
        bob.do("/email/again")
    for member, address in ((bob, "other@club.test"), (cy, "Victim@club.test")):
        answer = member.submit("/email", address=address, password=PASSWORD)
        assert answer.status_code == 429 and "at most 5 confirmation mails" in text_of(answer)

    asked = [cy.submit("/password/forgotten", who="nobody").status_code for _ in range(4)]
    assert asked == [303, 303, 303, 429]
    for _ in range(5):
        limited.services.notices.addresses.ask_for_reset(ann.address)
    post.run()
    assert len(post.subjects(ann)) == 3


def test_a_deleted_account_leaves_no_address_and_gets_no_mail(post):
    ann = post.member("Ann")
    tell(post, ann)
    ann.do("/account/delete", password=PASSWORD)
    post.wait(DELAY)
    assert post.subjects(ann) == []
    with post.site.services.database.read() as conn:
        assert (
            ann.address not in conn.exec_driver_sql("SELECT address FROM mail_addresses").scalars()
        )


def test_a_site_offers_only_what_it_can_do(tmp_path):
    with open_site(tmp_path) as site:
        ann, visitor = site.member("Ann"), site.visitor()
        page = ann.read("/notices/settings")
        assert "mail" not in page and "On this device" not in page
        assert "operator can reset it" in visitor.read("/login")
        assert visitor.get("/password/forgotten").status_code == 404
        assert ann.submit("/email", address="a@club.test", password=PASSWORD).status_code == 404
