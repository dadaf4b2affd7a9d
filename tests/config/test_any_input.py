"""Whatever a file holds, it loads or is refused in the usual form."""

import copy
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from turnery.commands.config import command

CASES = Path(__file__).parent / "fixtures" / "cases"
SAMPLES = [
    CASES / "gameinfos-usual-keys" / "gameinfos.json",
    CASES / "stats-labels-same-id-both-scopes" / "stats.json",
    CASES / "conditions-start" / "gameoptions.json",
    CASES / "preferences-css-and-default" / "gamepreferences.json",
]
WORDS = ["", "0", "-1", "100", "200", "$x", "name", "values", "type", "or", "\ud800", "a\nb", "²"]
TEXT = st.sampled_from(WORDS) | st.text(max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
SEEDED = settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)


def places(container):
    for key in list(container) if isinstance(container, dict) else range(len(container)):
        yield container, key
        if isinstance(container[key], dict | list):
            yield from places(container[key])


def assert_a_verdict(path, content):
    path.write_bytes(content)
    result = CliRunner().invoke(command, [str(path)], catch_exceptions=False)
    level = "error" if result.exit_code else "warning"
    for line in result.stderr.splitlines():
        assert re.fullmatch(rf"{level}: {re.escape(str(path))}: .+: .+", line)
    if result.exit_code:
        assert (result.exit_code, result.stdout, bool(result.stderr)) == (1, "", True)
    else:
        json.dumps(json.loads(result.stdout), ensure_ascii=False).encode()


@pytest.mark.slow
@each_sample
@SEEDED
@given(value=JSON, random=st.randoms(use_true_random=True))
def test_any_value_at_any_place(tmp_path, sample, value, random):
    holder = [json.loads(sample.read_bytes())]
    container, key = random.choice(list(places(holder)))
    container[key] = copy.deepcopy(value)
    assert_a_verdict(tmp_path / sample.name, json.dumps(holder[0]).encode())


@pytest.mark.slow
@each_sample
@SEEDED
@given(
    position=st.integers(0, 400),
    noise=st.binary(max_size=3) | st.sampled_from([b"/*", b"//", b'"', b"\\", b",", b"]", b"NaN"]),
)
def test_any_damage_to_the_bytes(tmp_path, sample, position, noise):
    content = sample.read_bytes()
    assert_a_verdict(tmp_path / sample.name, content[:position] + noise + content[position + 1 :])
