"""The games that exercise the table's page, and a link to their site that can be cut."""

from support import TEST_GAMES

GAMES = TEST_GAMES / "pages"


def act(table, seat, action, **args):
    """Makes a move through the API, and gives the new version."""
    return table.players[seat - 1].act(table.id, {"action": action, "args": args})


class Link:
    """Stands between a page and its server. Filters may change a socket's message, or drop it."""

    def __init__(self, page):
        self.sockets = self.http = True
        self.outgoing = self.incoming = lambda message: message
        self.sent = []
        self._open = []
        page.route_web_socket("**/socket.io/**", self._connect)
        page.route("**/api/**", lambda route: route.continue_() if self.http else route.abort())

    def cut(self):
        self.sockets = self.http = False
        while self._open:
            self._open.pop().close()

    def restore(self):
        self.sockets = self.http = True

    def _connect(self, socket):
        if not self.sockets:
            socket.connect_to_server().on_message(lambda message: socket.close())
            return
        server = socket.connect_to_server()
        self._open.append(socket)

        def to_server(message):
            self.sent.append(message)
            if passed := self.outgoing(message):
                server.send(passed)

        def to_page(message):
            if passed := self.incoming(message):
                socket.send(passed)

        socket.on_message(to_server)
        server.on_message(to_page)
