"""The service worker, the web app manifest, and turning pushes on and off."""

from flask import Blueprint, Response, abort, json, redirect, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.paths import STATIC
from turnery.site.accounts import identity
from turnery.site.notices.push.pusher import Pusher
from turnery.site.services import services
from turnery.site.web import limits
from turnery.site.web.assets import static_url
from turnery.site.web.errors import status_of, tell
from turnery.storage.accounts import Login

blueprint = Blueprint("push", __name__)

_ICONS = (("icon-192", 192, "any"), ("icon-512", 512, "any"), ("icon-maskable", 512, "maskable"))
_FOR_AN_HOUR = {"Cache-Control": "public, max-age=3600"}


@blueprint.get("/service-worker.js")
def service_worker() -> Response:
    """At the root and without a fingerprint, because its address is its scope and its name."""
    script = (STATIC / "js" / "notices" / "service-worker.js").read_bytes()
    return Response(script, content_type="text/javascript; charset=utf-8")


@blueprint.get("/manifest.webmanifest")
def manifest() -> Response:
    icons = [
        {
            "src": f"/icons/{name}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": use,
        }
        for name, size, use in _ICONS
    ]
    app = {
        "id": "/",
        "name": "turnery",
        "short_name": "turnery",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f6efe2",
        "theme_color": "#3f2919",
        "icons": icons,
    }
    return Response(json.dumps(app), content_type="application/manifest+json", headers=_FOR_AN_HOUR)


@blueprint.get("/icons/<any('icon-192', 'icon-512', 'icon-maskable', badge):name>.png")
def icon(name: str) -> ResponseReturnValue:
    """An installed site remembers these addresses over releases."""
    return redirect(static_url(f"img/app/{name}.png"))


@blueprint.post("/notices/push")
def subscribe() -> ResponseReturnValue:
    """The page's script sends the browser's subscription, and shows the reason for a refusal."""
    fields = request.form["endpoint"], request.form["p256dh"], request.form["auth"]
    try:
        _pusher().subscribe(_login(), *fields, identity.current_language())
    except Refusal as refusal:
        error = {"code": refusal.code, "message": identity.translate(refusal)}
        return {"error": error}, status_of(refusal)
    return "", 204


@blueprint.post("/notices/push/off")
def unsubscribe() -> ResponseReturnValue:
    login = _login()
    _pusher().unsubscribe([d for d in _pusher().devices(login.user.id) if d.login_id == login.id])
    return "", 204


@blueprint.post("/notices/push/others-off")
def unsubscribe_others() -> ResponseReturnValue:
    login = _login()
    _pusher().unsubscribe([d for d in _pusher().devices(login.user.id) if d.login_id != login.id])
    tell(_("Notifications are off on your other devices."))
    return redirect(url_for("notices.settings"), 303)


def _pusher() -> Pusher:
    return services().notices.pusher or abort(404)


def _login() -> Login:
    identity.refuse_api_token()
    services().limits.check(limits.NOTICE_SETTINGS, identity.require_user().id)
    return identity.current_login() or abort(401)
