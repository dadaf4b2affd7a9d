"""What an import tells its author, and how it marks a place that is left to write."""

from dataclasses import dataclass, field

from turnery.importer.files import Place
from turnery.importer.php.reader import Reader
from turnery.importer.php.values import Unknown
from turnery.studio.check.unfinished import MARK

RECODED = "it is not UTF-8, and was read as Windows-1252: look at its accented letters"


@dataclass(frozen=True)
class Note:
    place: Place
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


@dataclass
class Notes:
    lost: list[Note] = field(default_factory=list)
    """What did not come across."""
    assumed: list[Note] = field(default_factory=list)
    """What came across by a choice that the author should know of."""

    def lose(self, place: Place, text: str) -> None:
        if Note(place, text) not in self.lost:
            self.lost.append(Note(place, text))

    def assume(self, place: Place, text: str) -> None:
        if Note(place, text) not in self.assumed:
            self.assumed.append(Note(place, text))

    def unread(self, unknown: Unknown, consequence: str) -> None:
        self.lose(unknown.place, f"cannot read {unknown.code}: {unknown.why}; {consequence}")

    def take_from(self, reader: Reader) -> None:
        for unknown in reader.skipped:
            self.unread(unknown, "the statement is skipped")
        for place, text in reader.assumed:
            self.assume(place, text)
        for file in reader.files:
            if file.is_recoded:
                self.assume(Place(file.name), RECODED)
        if fault := reader.files[0].syntax_error:
            self.lose(fault, "invalid PHP; the rest of the file is read as far as it can be")


def one_line(text: str) -> str:
    """Safe in a comment or a terminal, whatever a foreign file put into it."""
    return "".join(each if each.isprintable() else " " for each in text)


def todo(text: str, place: Place | None = None) -> str:
    """The words of a comment that `turnery check` lists."""
    return one_line(f"{MARK} {text}" + (f" ({place})" if place else ""))
