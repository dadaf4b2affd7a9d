"""A team game from the waiting room to the end screen."""

from playwright.sync_api import expect

from support.accessibility import assert_accessible


def test_choosing_sides_chatting_and_winning_as_a_team(served, new_page):
    people = ann, bob, cleo, dev = [served.guest(name) for name in ("Ann", "Bob", "Cleo", "Dev")]
    table = ann.ok("/api/tables", {"game": "tug", "players": 4})["table"]
    api = f"/api/tables/{table}"
    host, phone = new_page(), new_page(width=360)
    for page, person in ((host, ann), (phone, bob)):
        served.sign_in(page, person)
        page.goto(f"{served.url}/tables/{table}")

    phone.get_by_role("button", name="Join Otters").click()
    expect(host.locator("#team-1 strong")).to_have_text(["Ann", "Bob"])
    phone.get_by_role("button", name="Move here Herons").click()
    expect(host.locator("#team-2 strong")).to_have_text(["Bob"])
    cleo.ok(f"{api}/join", {"team": 2})
    dev.ok(f"{api}/join")
    expect(host.locator("#team-1 strong")).to_have_text(["Ann", "Dev"])
    host.get_by_label("Swap this player").select_option(label="Dev")
    host.get_by_label("With this player").select_option(label="Cleo")
    host.get_by_role("button", name="Swap").click()
    expect(host.locator("#team-1 strong")).to_have_text(["Ann", "Cleo"])
    assert_accessible(host)
    host.get_by_role("button", name="Start the game").click()

    expect(phone.locator(".t-team-name")).to_have_text(["Herons", "Otters"])
    expect(phone.locator(".t-team .t-panel-name")).to_have_text(["Bob", "Dev", "Cleo", "Ann"])
    expect(host.locator(".t-table")).not_to_have_attribute("data-phase", "loading")
    expect(host.locator("#chat-audience")).to_have_text(
        "Only your team will read this: Ann, Cleo", use_inner_text=True
    )
    host.get_by_label("Message").fill("<b>on three</b>")
    host.keyboard.press("Enter")
    expect(host.locator(".table-chat-lines p")).to_have_text(["Team Ann <b>on three</b>"])
    host.get_by_label("All players").check()
    host.get_by_label("Message").fill("good luck")
    host.reload()
    expect(host.get_by_label("Message")).to_have_value("good luck")
    expect(host.get_by_text("Every player will read this")).to_be_visible()
    host.get_by_role("button", name="Send").click()
    expect(phone.locator(".table-chat-lines p")).to_have_text(["All Ann good luck"])

    for person, force in zip(people, (5, 2, 4, 3), strict=True):
        person.act(table, {"action": "pull", "args": {"force": force}})
        if person is cleo:
            expect(phone.locator(".t-team-head .t-score")).to_have_text(["2", "9"])
    expect(phone.get_by_role("heading", name="Otters win")).to_be_visible()
    assert_accessible(phone)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
