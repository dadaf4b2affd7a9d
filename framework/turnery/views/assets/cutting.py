"""Cuts a raster sheet into its cells, with the colours and the quality that it has."""

import io
import struct
from collections.abc import Collection
from typing import Any

from PIL import Image, ImageCms, ImageOps, ImageSequence, JpegImagePlugin, PngImagePlugin

from turnery.views.assets.asset import AssetError
from turnery.views.assets.rasters import Raster, opened

_LARGEST_PROFILE = 4096  # each cell carries a copy; the usual ones for screens are smaller
_JPEG_BLOCK = 16
_LOSSY_QUALITIES = (92, 85, 78)
_PNG_COLOUR_CHUNKS = (b"gAMA", b"cHRM", b"sRGB", b"cICP")


class Cutter:
    """Decodes the sheet once, when the first cell is wanted. Not for two threads at a time."""

    def __init__(self, sheet: Raster, columns: int, rows: int, wanted: Collection[int]) -> None:
        if sheet.width < columns or sheet.height < rows:
            raise AssetError(f"too small for {columns} columns and {rows} rows")
        xs = [round(sheet.width * column / columns) for column in range(columns + 1)]
        ys = [round(sheet.height * row / rows) for row in range(rows + 1)]
        places = {cell: divmod(cell, columns) for cell in wanted}
        self.boxes = {cell: (xs[x], ys[y], xs[x + 1], ys[y + 1]) for cell, (y, x) in places.items()}
        """By the cell's number, counted row by row."""
        is_webp = sheet.is_animated or sheet.kind in ("WEBP", "AVIF")
        self.kind = "WEBP" if is_webp else "JPEG" if sheet.kind == "JPEG" else "PNG"
        self._sheet = sheet
        self._cells: dict[int, bytes] | str | None = None

    def margin(self, number: int) -> tuple[int, int]:
        """Pixels added to a cell's left and top. A JPEG that keeps its blocks loses no more."""
        left, top, _, _ = self.boxes[number]
        return (left % _JPEG_BLOCK, top % _JPEG_BLOCK) if self.kind == "JPEG" else (0, 0)

    def cell(self, number: int) -> bytes:
        if self._cells is None:
            try:
                self._cells = self._cut()
            except AssetError as error:
                self._cells = str(error)
        if isinstance(self._cells, str):
            raise AssetError(self._cells)
        return self._cells[number]

    def _cut(self) -> dict[int, bytes]:
        with opened(self._sheet.data) as image:
            options = self._options(image)
            frames, durations = [], []
            for frame in ImageSequence.Iterator(image) if self._sheet.is_animated else [image]:
                frames.append(_for_screens(ImageOps.exif_transpose(frame) or frame))
                durations.append(round(frame.info.get("duration") or 100))
            options["icc_profile"] = frames[0].info.get("icc_profile")
            if self._sheet.is_animated:
                frames = [frame.convert("RGBA") for frame in frames]
                options |= {"save_all": True, "duration": durations}
            return {cell: self._encode(frames, cell, options) for cell in self.boxes}

    def _options(self, image: Image.Image) -> dict[str, Any]:
        sheet = self._sheet
        if self.kind == "PNG":
            return {"pnginfo": _colour_chunks(sheet.data)} if sheet.kind == "PNG" else {}
        if self.kind == "WEBP":
            is_lossy = sheet.kind == "AVIF" or (sheet.kind == "WEBP" and _is_lossy(sheet.data))
            return {"lossless": not is_lossy, "loop": image.info.get("loop", 1)}
        if image.mode == "CMYK":  # its tables are those of inks
            return {"quality": 90, "optimize": True}
        assert isinstance(image, JpegImagePlugin.JpegImageFile)
        # With the sheet's own tables, a cell is as fine and as large as its part of the sheet.
        sampling = max(0, JpegImagePlugin.get_sampling(image))
        return {"qtables": image.quantization, "subsampling": sampling, "optimize": True}

    def _encode(self, frames: list[Image.Image], cell: int, options: dict[str, Any]) -> bytes:
        first, *later = (
            _widened(frame.crop(self.boxes[cell]), *self.margin(cell)) for frame in frames
        )

        def save(**more: Any) -> bytes:
            file = io.BytesIO()
            first.save(file, self.kind, append_images=later, **options, **more)
            return file.getvalue()

        if options.get("lossless", True):
            return save()
        # Such a file does not say how finely it was saved, so its size has to.
        sheet = self._sheet
        share = len(sheet.data) * first.width * first.height / (sheet.width * sheet.height)
        for quality in _LOSSY_QUALITIES:
            if len(body := save(quality=quality)) <= 1.15 * share:
                break
        return body


def _widened(cell: Image.Image, left: int, top: int) -> Image.Image:
    """The margin repeats the cell's edge, so that no neighbour can bleed in."""
    if not (left or top):
        return cell
    whole = Image.new(cell.mode, (left + cell.width, top + cell.height))
    whole.paste(cell, (left, top))
    for x in range(left):
        whole.paste(cell.crop((0, 0, 1, cell.height)), (x, top))
    for y in range(top):
        whole.paste(whole.crop((0, top, whole.width, top + 1)), (0, y))
    return whole


def _for_screens(image: Image.Image) -> Image.Image:
    """A printer's profile, or a bulky one, is applied now. Any other is left for the browser."""
    profile = image.info.get("icc_profile") or b""
    is_bulky = len(profile) > _LARGEST_PROFILE and image.mode in ("RGB", "RGBA")
    if image.mode != "CMYK" and not is_bulky:
        return image
    mode = "RGBA" if image.has_transparency_data else "RGB"
    source = image if image.mode in ("CMYK", mode) else image.convert(mode)
    try:
        srgb = ImageCms.createProfile("sRGB")
        shown = ImageCms.profileToProfile(source, io.BytesIO(profile), srgb, outputMode=mode)
    except ImageCms.PyCMSError:  # there is none, or it is damaged
        shown = None
    shown = shown or source.convert(mode)
    shown.info.pop("icc_profile", None)
    return shown


def _colour_chunks(png: bytes) -> PngImagePlugin.PngInfo:
    """What a PNG says of its colours without a profile. Beside one, browsers pass it over."""
    found, at = PngImagePlugin.PngInfo(), 8
    while (name := png[at + 4 : at + 8]) not in (b"IDAT", b""):
        if name == b"iCCP":
            return PngImagePlugin.PngInfo()
        (size,) = struct.unpack_from(">I", png, at)
        if name in _PNG_COLOUR_CHUNKS:
            found.add(name, png[at + 8 : at + 8 + size])
        at += size + 12
    return found


def _is_lossy(webp: bytes) -> bool:
    at = 12
    while (name := webp[at : at + 4]) not in (b"VP8 ", b"VP8L", b""):
        (size,) = struct.unpack_from("<I", webp, at + 4)
        at += 24 if name == b"ANMF" else 8 + size + size % 2  # a frame has chunks within it
    return name == b"VP8 "
