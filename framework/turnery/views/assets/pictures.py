"""The pictures in a game's img/: which become sprites, and the addresses of all."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from turnery.views.assets.asset import Asset, AssetError, fingerprint
from turnery.views.assets.cutting import Cutter
from turnery.views.assets.folder import Folder
from turnery.views.assets.rasters import RASTER_SUFFIXES, Raster, read_raster
from turnery.views.assets.sprites import Sprite, name_fault
from turnery.views.assets.svg import SVG_TYPE, is_font, parse_svg, read_drawing

PICTURE_SUFFIXES = (".svg", *RASTER_SUFFIXES)

Grid = Sequence[Sequence[str | None]]

_GRIDS_FILE = "img/sprites.json"
_YIELDING = (".gif", ".avif")  # often kept beside a PNG or JPEG of the same name
_NOT_FOR_BROWSERS = (".bmp", ".heic", ".jxl", ".tga", ".tif", ".tiff")


class Pictures:
    """Each file is read and checked once, however often it is named."""

    def __init__(self, folder: Folder) -> None:
        self.sprites: dict[str, Sprite] = {}
        self.box: str | None = None
        self._folder = folder
        self._rasters: dict[str, Raster] = {}
        self._addresses: dict[str, str] = {}
        self._nameless: dict[str, str] = {}

    def find_sprites(self) -> None:
        folder, grids = self._folder, {}
        if folder.has(_GRIDS_FILE):
            with folder.reporting(_GRIDS_FILE):
                grids = _read_grids(folder.read(_GRIDS_FILE))
        for path in sorted(folder.listing("img"), key=lambda p: p.suffix.lower() in _YIELDING):
            file, suffix = str(path), path.suffix.lower()
            if suffix in _NOT_FOR_BROWSERS:
                folder.report(file, "browsers cannot all show this kind; save it as PNG or JPEG")
            elif suffix in PICTURE_SUFFIXES:
                with folder.reporting(file, is_loss=suffix not in _YIELDING):
                    self._take(path, grids.pop(path.name, None))
        for name in grids:
            folder.report(_GRIDS_FILE, f"there is no picture img/{name}", is_loss=True)

    def address(self, file: str) -> str:
        """Publishes the file as it is. Raises AssetError."""
        if file not in self._addresses:
            data = self._folder.read(file)
            if _is_svg(file):
                parse_svg(data)
            kind = SVG_TYPE if _is_svg(file) else self._raster(file).content_type
            self._addresses[file] = self._folder.publish(file, data, kind)
        return self._addresses[file]

    def report_unused(self) -> None:
        """A picture that cannot have a class needs none if the stylesheet names it."""
        for file, cause in self._nameless.items():
            if file not in self._addresses:
                self._folder.report(file, cause)

    def _take(self, path: PurePosixPath, grid: Grid | None) -> None:
        file, yields = str(path), path.suffix.lower() in _YIELDING
        if grid:
            self._take_cells(path, grid)
        elif path.stem == "box":
            if not (self.box and yields):
                self.box = self.address(file)
        elif _is_svg(file) and is_font(self._folder.read(file)):
            return
        elif fault := name_fault(path.stem, self.sprites):
            if not (yields and path.stem in self.sprites):
                self._nameless[file] = fault
        elif _is_svg(file):
            drawing = read_drawing(self._folder.read(file))
            picture = Asset(drawing.document, SVG_TYPE)
            self.sprites[path.stem] = Sprite(drawing.width, drawing.height, picture, file)
        else:
            raster = self._raster(file)
            picture = Asset(raster.data, raster.content_type)
            self.sprites[path.stem] = Sprite(raster.width, raster.height, picture, file)

    def _take_cells(self, path: PurePosixPath, grid: Grid) -> None:
        file, columns, rows = str(path), len(grid[0]), len(grid)
        flat = (name for row in grid for name in row)
        names = {cell: name for cell, name in enumerate(flat) if name is not None}
        cut = self._cut_svg if _is_svg(file) else self._cut_raster
        for cell, sprite in cut(file, columns, rows, list(names)).items():
            if fault := name_fault(names[cell], self.sprites):
                raise AssetError(fault)
            self.sprites[names[cell]] = sprite

    def _cut_svg(self, file: str, columns: int, rows: int, cells: list[int]) -> dict[int, Sprite]:
        whole = read_drawing(self._folder.read(file), columns, rows)
        name = self._folder.publish(file, whole.document, SVG_TYPE)
        size = whole.width / columns, whole.height / rows
        return {cell: Sprite(*size, f"{name}#cell-{cell}", file) for cell in cells}

    def _cut_raster(
        self, file: str, columns: int, rows: int, cells: list[int]
    ) -> dict[int, Sprite]:
        sheet = self._raster(file)
        cutter, source = Cutter(sheet, columns, rows, cells), fingerprint(sheet.data)
        sprites, kind = {}, cutter.kind.lower()
        for cell, (left, top, right, bottom) in cutter.boxes.items():
            name = self._folder.publish_as(
                f"{PurePosixPath(file).stem}-{cell}.{kind}",
                fingerprint(f"{source} {columns} {rows} {cell}".encode()),
                Asset(partial(cutter.cell, cell), f"image/{kind}"),
            )
            sprites[cell] = Sprite(right - left, bottom - top, name, file, cutter.margin(cell))
        return sprites

    def _raster(self, file: str) -> Raster:
        if file not in self._rasters:
            self._rasters[file] = read_raster(self._folder.read(file))
        return self._rasters[file]


def _is_svg(file: str) -> bool:
    return file.lower().endswith(".svg")


def _read_grids(data: bytes) -> dict[str, Grid]:
    try:
        grids = json.loads(data)
    except ValueError as error:
        raise AssetError(f"invalid JSON: {error}") from None
    if not isinstance(grids, dict):
        raise AssetError('expected an object such as {"cards.png": [["ace", "two"]]}')
    for file, rows in grids.items():
        if not (rows and isinstance(rows, list) and all(r and isinstance(r, list) for r in rows)):
            raise AssetError(f"{file}: expected a list of rows, each a list of names")
        if any(len(row) != len(rows[0]) for row in rows):
            raise AssetError(f"{file}: rows differ in length; write null for an empty cell")
        if not all(isinstance(name, str | None) for row in rows for name in row):
            raise AssetError(f"{file}: expected each cell to be a name or null")
    return grids
