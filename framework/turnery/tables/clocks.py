"""Clock arithmetic. All times are the site's uptime, so an outage costs nobody anything."""

from typing import Any, NamedTuple

from turnery.config import GameInfos
from turnery.engine.match import Step
from turnery.tables.speeds import DAY, Speed

LATE_WITHOUT_CLOCK = 7 * DAY  # even a table without clocks must not wait for ever


class Clocks(NamedTuple):
    """Who must act after a move, and each seat's clock and totals at that moment."""

    since: float
    active: tuple[int, ...]
    time_left: list[float]
    thought: list[float]
    decisions: list[int]
    stopped: float | None = None  # since when the game's code has let nobody move

    @classmethod
    def before_start(cls, players: int, speed: Speed) -> "Clocks":
        return cls(0, (), [speed.allowance or 0] * players, [0] * players, [0] * players)

    @classmethod
    def from_json(cls, since: float, data: dict[str, Any]) -> "Clocks":
        totals = data["left"], data["thought"], data["decisions"]
        return cls(since, tuple(data["active"]), *totals, data.get("stopped"))

    def to_json(self) -> dict[str, Any]:
        """Everything but `since`, which has a column of its own."""
        data: dict[str, Any] = {
            "active": self.active,
            "left": self.time_left,
            "thought": self.thought,
            "decisions": self.decisions,
        }
        if self.stopped is not None:
            data["stopped"] = self.stopped
        return data

    def spent(self, now: float) -> float:
        """For how long the active seats have been thinking."""
        return max(0.0, (now if self.stopped is None else self.stopped) - self.since)

    def runs_out(self, seat: int) -> float:
        """When an active seat's clock reaches zero, if the table has clocks."""
        return self.since + self.time_left[seat - 1]

    def stop(self, at: float) -> "Clocks":
        return self._replace(stopped=max(at, self.since))

    def resume(self, now: float) -> "Clocks":
        return self._replace(since=now - self.spent(now), stopped=None)

    def after(
        self, step: Step, active: tuple[int, ...], now: float, speed: Speed, info: GameInfos | None
    ) -> "Clocks":
        """Charge those who were thinking, then give the time that the step earns."""
        left, thought, decisions = self.time_left[:], self.thought[:], self.decisions[:]
        spent = self.spent(now)
        for seat in self.active:
            thought[seat - 1] = round(thought[seat - 1] + spent, 2)
            left[seat - 1] = round(left[seat - 1] - spent, 2)
        mover = step.seat if step.kind in ("act", "standing") else None
        if mover:
            decisions[mover - 1] += 1
        if speed.allowance and speed.bonus:
            for seat, seconds in step.extra_time.items():
                extra = getattr(info, speed.bonus) if seconds is None else seconds
                # A debt is forgiven, or one long pause would leave a player late for good.
                left[seat - 1] = min(max(left[seat - 1], 0) + extra, speed.allowance)
        elif speed.allowance and step.kind not in ("undo", "restart"):
            # Filled as a decision begins, so that a move and its undo win no time.
            for seat in active:
                if seat == mover or seat not in self.active:
                    left[seat - 1] = speed.allowance
        return Clocks(now, active, left, thought, decisions)

    def clock(self, seat: int, now: float, speed: Speed) -> dict[str, Any]:
        """What the seat's clock shows."""
        running = seat in self.active
        spent = self.spent(now) if running else 0.0
        remaining: float | None
        if speed.allowance is None:
            remaining, late = None, spent > LATE_WITHOUT_CLOCK
        elif not (running or speed.real_time):
            remaining, late = speed.allowance, False
        else:
            remaining = round(self.time_left[seat - 1] - spent, 1)
            late = running and remaining <= 0
        if self.stopped is not None:
            running = late = False
        return {"seat": seat, "remaining": remaining, "running": running, "late": late}
