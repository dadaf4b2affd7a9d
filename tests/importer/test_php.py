"""What is read out of PHP source, and what is not."""

import pytest

from turnery.importer.php.codebase import Codebase
from turnery.importer.php.reader import Reader
from turnery.importer.php.values import Unknown


@pytest.fixture
def read(tmp_path):
    def read(code, **others):
        for name, text in {"main": code, **others}.items():
            (tmp_path / f"{name}.php").write_text(f"<?php\n{text}\n", encoding="utf-8")
        codebase = Codebase(tmp_path)
        reader = Reader(codebase)
        return reader.variables_of(codebase.file(tmp_path / "main.php")).get("$x"), reader

    return read


@pytest.mark.parametrize(
    ("code", "value"),
    [
        (r"$x = 'a\'b\\c\n$d';", r"a'b\c\n$d"),
        (r'$x = "\t\$\"\x41\101\u{e9}\xc3\xa9\q";', '\t$"AAéé\\q'),
        (r'$n = "\\n"; $a = ["k" => 2]; $x = "$n {$a["k"]} ${n}";', r"\n 2 \n"),
        ("$n = 1; $x = <<<END\n  a $n\n   b\n  END;", "a 1\n b"),
        ("$x = <<<'END'\n$n\\n\nEND;", "$n\\n"),
        (
            "$x = [0x1F, 017, 1_000, -2, 1.5, TRUE, NULL];",
            dict(enumerate([31, 15, 1000, -2, 1.5, True, None])),
        ),
        (
            "$x = ['5' => 'a', 'b', '05' => 'c', true => 'd', 5 => 'e'];",
            {5: "e", 6: "b", "05": "c", 1: "d"},
        ),
        ("$x = [/* a */ 1 /* b */ => /* c */ 2, // d\n];", {1: 2}),
        ("$x = [1 => 'a'] + [1 => 'b', 2 => 'c'];", {1: "a", 2: "c"}),
        ("$x = array_merge([7 => 'a', 'k' => 1], [7 => 'b', 'k' => 2]);", {0: "a", "k": 2, 1: "b"}),
        ("$a = [1]; $x = [...$a, 2]; $b = $x; $b[] = 3;", {0: 1, 1: 2}),
        ("$x = [1, 2]; unset($x[0]); $x['a']['b'] = 3;", {1: 2, "a": {"b": 3}}),
        ("$x = 7 / 2 . ' ' . 6 / 2 . ' ' . (1 << 3);", "3.5 3 8"),
        ("$x = " + " . ".join(["'a'"] * 400) + ";", "a" * 400),
        ("$x = sprintf('%2$s %1$02d%%', 5, 'at');", "at 05%"),
        ("for ($i = 1; $i <= 3; $i++) { if ($i == 2) continue; $x[$i] = $i; }", {1: 1, 3: 3}),
        ("function f($a, $b = 2) { return $a * $b; } $x = f(4);", 8),
        ("$n = 2; $x = array_map(fn($v) => $v * $n, [1, 2]);", {0: 2, 1: 4}),
        ("class A { const B = 1; } class C extends A { const D = self::B + 1; } $x = C::D;", 2),
        ("$x = match (2) { 1 => 'a', 2, 3 => 'b', default => 'c' };", "b"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_values(read, code, value):
    found, reader = read(code)
    assert (found, reader.skipped) == (value, [])


def test_constants_come_from_any_file_of_the_project(read):
    other = "namespace N; const A = 1; define('B', 2); class K { const C = A + B; }"
    assert read("use N\\K as L; $x = [\\N\\A, B, L::C];", other=other)[0] == {0: 1, 1: 2, 2: 3}


def test_a_constant_with_two_values_is_unknown_unless_one_file_is_included(read):
    files = {"one": "const A = 1;", "two": "const A = 2;"}
    assert "one.php:2 and two.php:2" in read("$x = A;", **files)[0].why
    assert read("require_once __DIR__ . '/two.php'; $x = A;", **files)[0] == 2


def test_an_unknown_entry_costs_only_itself(read):
    found, _reader = read("$x = ['a' => 1,\n'b' => time()];")
    assert found["a"] == 1
    assert (found["b"].code, str(found["b"].place)) == ("time()", "main.php:3")


def test_a_branch_that_cannot_be_decided_is_skipped_and_noted(read):
    found, reader = read("$x = 1; if (is_studio()) { $x = 2; } else { $x = 3; }")
    assert (found, [each.code for each in reader.skipped]) == (1, ["is_studio()"])


def test_nothing_is_run_and_no_other_file_is_read(read, tmp_path):
    outside = tmp_path.parent / f"{tmp_path.name}-outside.php"
    outside.write_text("<?php return 'private';")
    (tmp_path / "link.php").symlink_to(outside)
    made = tmp_path / "made"
    found, _reader = read(
        f"$x = [system('touch {made}'), `touch {made}`, file_put_contents('{made}', 1),"
        f" eval('return 1;'), include '{outside}', include 'link.php'];"
    )
    assert [type(each) for each in found.values()] == [Unknown] * 6
    assert not made.exists()


@pytest.mark.parametrize(
    "code",
    [
        "while (true) {} $x = 1;",
        "function f() { return f(); } $x = f();",
        "class A { const B = self::B; } $x = A::B;",
        "$x = 'ab'; for ($i = 0; $i < 99; $i++) { $x = $x . $x; }",
        "$x = range(1, 999999999999);",
        "$x = 9 ** 9 ** 9;",
        "include 'main.php'; $x = y();",
    ],
)
def test_code_without_end_is_given_up(read, code, monkeypatch):
    monkeypatch.setattr("turnery.importer.php.expressions._MOST_STEPS", 30_000)
    assert isinstance((found := read(code))[0], Unknown) or found[1].skipped
