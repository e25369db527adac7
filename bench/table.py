"""A table that is printed as it grows, and kept for the report."""

from dataclasses import dataclass, field

Cell = str | float | None


def figure(cell: Cell) -> str:
    """About three digits, which is more than a timing repeats to."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    return f"{cell:.0f}" if cell >= 20 else f"{cell:.1f}" if cell >= 2 else f"{cell:.2f}"


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[dict[str, Cell]] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        print("\n" + self.markdown(), end="", flush=True)

    def add(self, *cells: Cell) -> None:
        self.rows.append(dict(zip(self.columns, cells, strict=True)))
        print(_line(list(cells)), end="", flush=True)

    def markdown(self) -> str:
        rule: list[Cell] = ["---", *["---:"] * (len(self.columns) - 1)]
        lines = [list[Cell](self.columns), rule, *(list(row.values()) for row in self.rows)]
        return f"## {self.title}\n\n" + "".join(map(_line, lines))


def _line(cells: list[Cell]) -> str:
    return "| " + " | ".join(map(figure, cells)) + " |\n"
