"""Web Push, against a service on loopback."""

from functools import partial

import pytest

from support.clients import at_once
from support.post import PushService
from turnery.site.notices.push.allow_list import allowed_endpoint, parse_services
from turnery.site.notices.push.pusher import MOST_DEVICES
from turnery.storage import outbox

TURN = "Your turn in Lanterns"


def test_a_turn_is_pushed_once_by_several_workers_signed_and_in_its_readers_language(post):
    ann, bob = post.site.guest("Ann"), post.site.guest("Bob")
    ann.do("/language", language="fr")
    phone = post.device(ann)
    table = post.daily(ann, bob)
    post.site.tables.notices.catch_up()
    workers = [post.another_worker(), post.another_worker()]
    at_once(*(partial(post.run, worker) for worker in workers))
    post.wait(600)
    [message] = phone.messages
    assert (message["url"], message["lang"]) == (f"/tables/{table}", "fr")
    assert message["title"].startswith("À vous") and "Bob" in message["body"]
    [signature] = phone.signatures
    assert signature["aud"] == post.push.url
    assert f'data-key="{signature["key"]}"' in ann.get("/notices/settings").text


def test_a_push_is_retried_until_it_is_taken_or_void(post):
    ann, bob = post.site.guest("Ann"), post.site.guest("Bob")
    phone, bobs = post.device(ann), post.device(bob)
    phone.answers = [503, 429]
    table = post.daily(ann, bob)
    post.run()
    post.wait(6)
    assert (phone.answers, phone.titles) == ([], [])
    post.wait(11)
    assert phone.titles == [TURN]

    bobs.answers = [500]
    post.site.act(table, ann, "light")
    post.run()
    post.site.act(table, bob, "light")
    post.wait(60)
    assert (bobs.answers, bobs.titles) == ([], ["Your game of Lanterns has started"])


def test_what_a_dead_worker_claimed_is_sent_by_another(post):
    ann = post.site.guest("Ann")
    phone, database = post.device(ann), post.site.services.database
    post.daily(ann, post.site.guest())
    post.site.tables.notices.catch_up()
    post.site.services.notices.courier.announce()
    with database.write() as conn:
        outbox.claim(conn, outbox.due(conn, [outbox.Purpose.PUSH], 100))
    post.run()
    assert phone.titles == []
    post.wait(outbox.CLAIM_SECONDS + 1)
    assert phone.titles == [TURN]


def test_pushes_end_with_the_subscription_or_the_login(post):
    ann, bob = post.site.guest("Ann"), post.site.member("Bob")
    gone, signed_out = post.device(ann), post.device(bob)
    gone.answers = [410]
    post.daily(ann, bob)
    users = ann.user.id, bob.user.id
    bob.do("/logout")
    post.run()
    assert [post.site.services.notices.pusher.devices(user) for user in users] == [[], []]
    assert gone.messages == signed_out.messages == []


def test_nothing_is_posted_off_the_list(post):
    ann, bob = post.site.guest("Ann"), post.site.guest("Bob")
    with PushService() as stranger:
        refusal = ann.submit("/notices/push", stranger.device().fields)
        assert refusal.json["error"]["code"] == "push_service"
        redirected = post.device(ann)
        redirected.answers, post.push.redirects_to = [307], stranger.device().fields["endpoint"]
        post.daily(ann, bob)
        post.run()
        assert redirected.answers == []

        connections = post.push.connections
        post.daily(ann, bob)
        post.run(post.another_worker(push_services=[stranger.url]))
        assert (post.push.connections, stranger.connections) == (connections, 0)


def test_bad_keys_and_too_many_devices_are_refused(post):
    ann = post.site.guest("Ann")
    for bad in ({"p256dh": "AAAA"}, {"auth": "AAAA"}, {"auth": "é"}, {"p256dh": ""}):
        refusal = ann.submit("/notices/push", post.push.device().fields | bad)
        assert refusal.json["error"]["code"] == "malformed"
    user = ann.user
    for _ in range(MOST_DEVICES):
        post.device(ann)
        ann.client.set_cookie("turnery_login", post.site.services.accounts.open_login(user))
    refusal = ann.submit("/notices/push", post.push.device().fields)
    assert (refusal.status_code, refusal.json["error"]["code"]) == (429, "too_many_devices")
    ann.do("/notices/push/others-off")
    post.device(ann)


def test_the_allow_list_reads_addresses_strictly():
    services = parse_services("push.test, *.many.test,http://other.test:81")
    good = ["https://push.test/a?b=%2F", "https://a.b.many.test/", "http://other.test:81/a"]
    assert all(allowed_endpoint(url, services) for url in good)
    bad = [
        "http://push.test/a",
        "https://push.test:8443/a",
        "https://push.test.evil.test/a",
        "https://evilpush.test/a",
        "https://evilmany.test/a",
        "https://sub.push.test/a",
        "https://push.test@evil.test/a",
        "https://evil.test\\@push.test/a",
        "https://evil.test#.many.test/a",
        "https://evil.test/.many.test/a",
        "https://push.test/a\r\nHost: evil.test",
        "https://push.test/a\n",
        "https://push.test/" + "a" * 2000,
        "https://other.test:81/a",
        "",
    ]
    assert [url for url in bad if allowed_endpoint(url, services)] == []
    assert parse_services("none") == ()
    assert len(parse_services("default push.test")) == len(parse_services("default")) + 1
    with pytest.raises(ValueError, match="not a push service"):
        parse_services("*")
