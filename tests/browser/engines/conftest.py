"""Each of the three browsers in turn."""

import pytest

from support.engines import Chromium, Firefox, Unavailable, WebKit


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def engine(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    try:
        if request.param == "chromium":
            opened = Chromium(request.getfixturevalue("browser"))
        else:
            opened = {"firefox": Firefox, "webkit": WebKit}[request.param](folder)
    except Unavailable as reason:
        pytest.skip(str(reason))
    with opened:
        yield opened
