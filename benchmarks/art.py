"""How long a game with a publisher's art takes to load."""

import json
import random
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from benchmarks.load import Effort
from benchmarks.report import figure, table
from benchmarks.servers import scratch
from turnery.modules import Catalog, GameModule
from turnery.modules.copies import Copies
from turnery.studio.new import create_project
from turnery.views.assets.files import game_assets

_BYTES = 20_000_000
_COLUMNS, _ROWS, _CELL = 10, 6, (250, 350)
_FONTS, _FONT_BYTES = 4, 250_000
_MENTIONS = 100


def _painting(chance: random.Random, width: int, height: int) -> Image.Image:
    size = width // 8, height // 8
    blotches = Image.frombytes("RGB", size, chance.randbytes(3 * size[0] * size[1]))
    return blotches.resize((width, height), Image.Resampling.BICUBIC)


def _add_art(game: Path, size: int) -> int:
    """Fonts and sheets until there are `size` bytes, which it gives. Every other sheet is cut."""
    chance, rules, grids = random.Random(1), [], {}
    (game / "fonts").mkdir()
    for number in range(_FONTS):  # only browsers read beyond a font's first bytes
        (game / f"fonts/f{number}.otf").write_bytes(b"OTTO" + chance.randbytes(_FONT_BYTES))
        rules.append(f"@font-face {{ font-family: f{number}; src: url(fonts/f{number}.otf) }}")
    total, number = _FONTS * _FONT_BYTES, 0
    while total < size:
        path = game / f"img/sheet{number}.{'png' if number == 3 else 'jpg'}"
        _painting(chance, _COLUMNS * _CELL[0], _ROWS * _CELL[1]).save(path, quality=85)
        if number % 2:
            rules += [
                f".s{number}-{n} {{ background: url(img/{path.name}) }}" for n in range(_MENTIONS)
            ]
        else:
            grids[path.name] = [
                [f"{number}-{y}-{x}" for x in range(_COLUMNS)] for y in range(_ROWS)
            ]
        total, number = total + path.stat().st_size, number + 1
    (game / "img/sprites.json").write_text(json.dumps(grids))
    (game / "style.css").write_text((game / "style.css").read_text() + "\n".join(rules))
    return total


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def art(effort: Effort) -> str:
    """Seconds to load a game with 20 MB of sheets and fonts"""
    with scratch() as parent:
        project = create_project("gallery", parent)
        size = _add_art(project / "gallery", effort.sized(_BYTES))
        catalog, loaded = Catalog([project], Copies(parent, "benchmark")), list[GameModule]()

        def load() -> None:
            loaded.append(catalog.load("gallery", catalog.copy("gallery")))
            assert not game_assets(loaded[-1]).problems

        def cut() -> bytes:
            files = game_assets(loaded.pop()).files
            return next(asset.body for asset in files.values() if not asset.is_ready)

        times = {
            f"Copy and load the game, with {size / 1e6:.1f} MB": load,
            f"Cut a JPEG sheet into {_COLUMNS * _ROWS} cells, when one is first shown": cut,
        }
        rows = []
        for name, work in times.items():
            runs = [_timed(work) for _ in range(effort.runs)]
            rows.append([name, *(figure(column, 2) for column in zip(*runs, strict=True))])
    return table(["", "Wall", "CPU"], rows)
