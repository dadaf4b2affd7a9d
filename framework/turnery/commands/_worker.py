"""One worker of `turnery serve --workers N`. The supervisor runs this module."""

import sys

from turnery.commands.serve import use_gevent

if __name__ == "__main__":
    use_gevent()
    from turnery.site.server.run import work_for
    from turnery.site.server.workers import Supervisor

    sys.exit(work_for(Supervisor(int(sys.argv[1]))))
