"""Judges memory or work by its cost at two sizes of input."""

from dataclasses import dataclass

from pilab.base.units import MEGABYTE
from pilab.checks.result import Result

LINEAR_MARGIN = 1.5  # At twice the size, linear work doubles and quadratic work grows 4 times.


@dataclass(frozen=True)
class Growth:
    """What two runs cost. The unit is "bytes", or the plural of whatever was counted."""

    result: Result
    sizes: tuple[int, int]
    costs: tuple[float, float]
    unit: str

    @property
    def per_item(self) -> float:
        """What each extra item adds to the cost."""
        return (self.costs[1] - self.costs[0]) / (self.sizes[1] - self.sizes[0])

    def expect_flat(self, cause: str, noise: float = 0) -> None:
        """Fail if the larger run costs more than the smaller, by more than the noise."""
        holds = self.costs[1] - self.costs[0] <= noise
        self.result.expect(holds, "about the same for both sizes", cause, self._both())

    def expect_linear(self, cause: str, cheap: float) -> None:
        """Fail if the cost grows much faster than the size, and is over `cheap` per item."""
        ratio = self.sizes[1] / self.sizes[0]
        allowed = max(LINEAR_MARGIN * ratio * self.costs[0], cheap * self.sizes[1])
        expected = f"about {ratio:g} times as much for {ratio:g} times the size"
        self.result.expect(self.costs[1] <= allowed, expected, cause, self._both())

    def expect_per_item_under(self, limit: float, item: str, cause: str) -> None:
        """Fail unless each extra item adds less than the limit."""
        expected, got = (f"{self._amount(cost)} per {item}" for cost in (limit, self.per_item))
        self.result.expect(self.per_item < limit, f"under {expected}", cause, got)

    def expect_under(self, limit: float, cause: str, at: int | None = None) -> None:
        """Fail unless both costs are under the limit, or the cost they forecast for size `at`."""
        cost, got = max(self.costs), self._both()
        if at:
            cost = self.costs[1] + self.per_item * (at - self.sizes[1])
            got += f", which would be {self._amount(cost)} for {at:,}"
        self.result.expect(cost < limit, f"under {self._amount(limit)}", cause, got)

    def _both(self) -> str:
        pairs = zip(self.costs, self.sizes, strict=True)
        return ", and ".join(f"{self._amount(cost)} for {size:,}" for cost, size in pairs)

    def _amount(self, cost: float) -> str:
        if self.unit == "bytes" and max(cost, *self.costs) >= MEGABYTE / 10:
            return f"{round(cost / MEGABYTE, 3):,g} MB"
        return f"{cost:,.0f} {self.unit}"
