"""A club's members are told of their games: on the site, by push and by mail."""

import io
import json
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from PIL import Image
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.clients import wait_until
from support.club_pages import assert_presentable, choose_in_menu, press
from support.databases import REDIS, fresh_postgres
from support.members import Member
from support.post import SENDER, MailServer, PushService, link_in
from support.server import Server
from support.visitors import GAMES, PASSWORD

DAILY = {"200": 10}

# A real subscription would call the browser maker's push service.
SUBSCRIBE = """
  const { endpoint, ...keys } = %s;
  const subscription = { endpoint, toJSON: () => ({ endpoint, keys }), unsubscribe: async () => localStorage.removeItem("subscribed") };
  PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? subscription : null);
  PushManager.prototype.subscribe = async () => (localStorage.subscribed = true) && subscription;
"""  # noqa: E501
ANDROID_IN_ANOTHER_TAB = """
  window.Notification = class {
    static requestPermission = async () => "granted";
    constructor() { throw new TypeError("Illegal constructor"); }
  };
  document.hasFocus = () => false;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (time) {
    sessionStorage.notes = Number(sessionStorage.notes ?? 0) + 1;
    start.call(this, time);
  };
  ServiceWorkerRegistration.prototype.showNotification = async (title) => {
    sessionStorage.shown = `${sessionStorage.shown ?? ""}${title}. `;
  };
"""


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def club(request, tmp_path_factory):
    """One worker on SQLite, or two on PostgreSQL and Redis."""
    with ExitStack() as stack:
        mail, push = stack.enter_context(MailServer()), stack.enter_context(PushService())
        flags = ["--smtp", mail.url, "--mail-from", SENDER, "--mail-delay", "0"]
        options = {"games": [GAMES], "flags": [*flags, "--push-services", push.url]}
        if request.param == "postgres":
            database = stack.enter_context(fresh_postgres())
            options |= {"database": database, "redis": REDIS, "workers": 2}
        site = stack.enter_context(Server(tmp_path_factory.mktemp("club"), **options))
        yield SimpleNamespace(site=site, mail=mail, push=push)


def member(club, name):
    client = Member(club.site, "/register", name, PASSWORD).client
    client.user = client.get("/api/me").json()["user"]
    return client


def visit(club, page, client, path):
    club.site.sign_in(page, client)
    page.goto(club.site.url + path)
    return page


def light(client, table):
    client.act(table, {"action": "light", "args": {}})


def settled(club):
    """Waits until all that is owed has been sent or dropped."""
    owed = "SELECT 1 FROM notices WHERE is_fresh UNION SELECT 1 FROM outbox WHERE due_at < :now"
    wait_until(lambda: not club.site.sql(owed, now=time.time()))


def shown_by_service_worker(page, message):
    """Hands a push to the page's service worker, as the browser would."""
    tools, registrations = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", registrations.append)
    tools.send("ServiceWorker.enable")
    running = wait_until(lambda: page.evaluate("1") and page.context.service_workers)[0]
    # Headless, there is no desktop to show a notification.
    running.evaluate("""() => {
      self.registration.showNotification = async (title, { tag }) => (self.shown = [[title, tag]]);
    }""")
    wait_until(lambda: page.evaluate("1") and registrations)
    [worker] = registrations[0]["registrations"]
    where = {"origin": worker["scopeURL"], "registrationId": worker["registrationId"]}

    def deliver():
        tools.send("ServiceWorker.deliverPushMessage", {**where, "data": json.dumps(message)})
        page.wait_for_timeout(300)
        return running.evaluate("self.shown")

    return wait_until(deliver)


def test_a_member_who_is_away_is_brought_back(club, new_page):
    ann, zoe, phone = member(club, "Ann"), member(club, "Zoé"), club.push.device()
    page = new_page(locale="fr", permissions=["notifications"])
    page.add_init_script(SUBSCRIBE % json.dumps(phone.fields))
    visit(club, page, zoe, "/help")
    choose_in_menu(page, "Notifications", "link")
    press(page, "Activer les notifications")
    expect(page.get_by_text("sont activées sur cet appareil")).to_be_visible()
    page.get_by_label("Adresse e-mail").fill("zoe@club.test")
    page.get_by_label("Votre mot de passe").fill(PASSWORD)
    press(page, "M’envoyer un lien")
    expect(page.get_by_text("Pas encore confirmée")).to_be_visible()
    page.goto(link_in(wait_until(lambda: club.mail.to("zoe@club.test"))[0]))
    expect(page.get_by_text("Votre adresse e-mail est confirmée")).to_be_visible()
    expect(page.get_by_text("sont activées sur cet appareil")).to_be_visible()
    assert_presentable(page)

    def mails():
        return club.mail.to("zoe@club.test")[1:]

    order = {"game": "lanterns", "players": 2, "options": DAILY, "invite": [zoe.user]}
    table = ann.ok("/api/tables", order)["table"]
    expect(page.locator(".site-bell")).to_have_text("1")
    invited = "Ann vous invite à jouer à Lanterns"
    [message] = wait_until(lambda: phone.messages)
    assert shown_by_service_worker(page, message) == [[invited, f"/tables/{table}"]]
    [mail] = wait_until(mails)
    assert mail["Subject"] == invited

    # She is looking, so nothing more is sent, whichever worker has her socket.
    page.goto(link_in(mail))
    zoe.ok(f"/api/tables/{table}/join")
    looking = zoe.socket().watch(table)
    ann.ok(f"/api/tables/{table}/start")
    expect(page.locator(".lit")).to_have_text("0")
    page.goto(club.site.url)
    light(ann, table)
    expect(page.locator("#my-tables")).to_contain_text("Échéance dans")
    wait_until(lambda: zoe.get("/api/me/notices").json()[0]["read"])
    settled(club)
    assert (len(mails()), len(phone.messages)) == (1, 1)

    # A hidden tab is not looking, and a mail server that is away loses nothing.
    looking.call("notices", {"hidden": True})
    club.mail.answers.append("451 Later")
    light(zoe, table)
    light(ann, table)
    wait_until(lambda: not club.mail.answers and len(phone.messages) == 2)
    club.site.restart()
    mail = wait_until(lambda: mails()[1:])[0]
    assert mail["Subject"] == phone.titles[1] == "À vous de jouer à Lanterns"
    reader = new_page(locale="fr")
    reader.set_content(mail.get_body("html").get_content())
    assert_presentable(reader)
    reader.get_by_role("link", name="Se désabonner").click()
    press(reader, "Se désabonner")
    expect(reader.get_by_role("status")).to_contain_text("Plus aucun avis")
    assert (len(mails()), len(phone.messages)) == (2, 2)

    reader.goto(f"{club.site.url}/login")
    press(reader, "Mot de passe oublié", "link")
    reader.get_by_label("Nom ou adresse e-mail").fill("zoé")
    press(reader, "M’envoyer un lien")
    reader.goto(link_in(wait_until(lambda: mails()[2:])[0]))
    reader.get_by_label("Nouveau mot de passe").fill("une autre phrase")
    assert_accessible(reader)
    reader.keyboard.press("Enter")
    expect(reader.get_by_role("status")).to_contain_text("Votre mot de passe est changé")
    assert Member(club.site, "/login", "Zoé", "une autre phrase").client.get("/api/me").ok


def test_the_inbox_the_next_table_and_a_rematch(club, new_page):
    bob, cleo = club.site.guest("Bob"), club.site.guest("Cleo")
    first, second = (club.site.seat([cleo, bob], "lanterns", 2, DAILY) for _ in range(2))
    page = visit(club, new_page(), bob, "/notices")
    lines = page.locator(".inbox a")
    expect(lines).to_have_text(["Your game of Lanterns has started"] * 2)
    light(cleo, first.id)
    expect(lines.first).to_have_text("Your turn in Lanterns")
    assert_presentable(page)
    lines.first.click()
    expect(page.locator(".site-bell")).to_have_accessible_name("Notices")
    light(cleo, second.id)
    expect(page.locator(".site-bell")).to_have_accessible_name("Notices: 1 new")
    onward = page.get_by_role("link", name="Next table: 1 is waiting")
    expect(onward).to_be_visible()
    onward.click()
    expect(page).to_have_url(second.url)

    cleo.ok(f"{first.api}/resign")
    cleo.ok(f"{second.api}/resign")
    offer = page.get_by_text("A rematch is waiting for you")
    rematch = cleo.ok(f"{second.api}/rematch")["table"]
    expect(offer).to_be_visible()
    cleo.ok(f"/api/tables/{rematch}/leave")
    expect(offer).to_be_hidden()
    page.locator(".site-bell").click()
    expect(lines).to_have_text(["You won at Lanterns"] * 2)


@pytest.mark.parametrize("club", ["sqlite"], indirect=True)
def test_a_phone_in_another_tab_is_called_back_and_can_install_the_site(club, new_page):
    dev, edda = club.site.guest("Dev"), club.site.guest("Edda")
    table = dev.ok("/api/tables", {"game": "lanterns", "players": 2})["table"]
    page = new_page(width=360)
    page.add_init_script(ANDROID_IN_ANOTHER_TAB)
    visit(club, page, dev, f"/tables/{table}")
    page.get_by_label("Show a notification").check()

    def heard(notes, shown):
        wanted = (
            "([notes, shown]) => sessionStorage.notes == notes && sessionStorage.shown == shown"
        )
        wait_until(lambda: page.evaluate(wanted, [notes, shown]))

    edda.ok(f"/api/tables/{table}/join")
    heard(2, "Every seat is taken. ")
    dev.ok(f"/api/tables/{table}/start")
    page.locator(".lit").click()
    heard(4, "Every seat is taken. The game has started. ")
    light(dev, table)
    expect(page.locator(".lit")).to_have_text("1")
    light(edda, table)
    heard(6, "Every seat is taken. The game has started. Your turn. ")

    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    for icon in json.loads(manifest["data"])["icons"]:
        picture = Image.open(io.BytesIO(dev.get(icon["src"]).content))
        assert "{}x{}".format(*picture.size) == icon["sizes"]
