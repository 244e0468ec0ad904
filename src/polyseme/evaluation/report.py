"""One self-contained HTML report, with its tables beside it as CSV."""

from collections.abc import Mapping
from html import escape
from typing import Any

from polyseme.charts.style import to_svg
from polyseme.errors import StrPath
from polyseme.storage import saving
from polyseme.tables import Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; max-width: 62rem;
       margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; font-size: 1.25rem }
div { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: left; border-bottom: 1px solid #e3e3e3 }
th { border-bottom: 2px solid #555 }
"""


class Report:
    """Headings, paragraphs, tables and charts, in the order in which they are added."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.tables: dict[str, Table] = {}
        self._parts = [f"<h1>{escape(title)}</h1>"]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def table(self, name: str, table: Table, *, shown: bool = True) -> None:
        """Add a table, which is also saved as `name`.csv."""
        self.tables[name] = table
        if shown:
            self._parts.append(f"<div>{table.to_html()}</div>")

    def chart(self, chart: Any) -> None:
        self._parts.append(f"<div>{to_svg(chart)}</div>")

    def save(self, path: StrPath, settings: Mapping[str, Any], *, overwrite: bool = False) -> None:
        """Write a folder with report.html and the CSV files."""
        page = (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{escape(self.title)}</title><style>{_STYLE}</style>"
            f"<body>{''.join(self._parts)}</body></html>"
        )
        with saving(path, "report", {"settings": settings}, overwrite=overwrite) as folder:
            (folder / "report.html").write_text(page, "utf-8")
            for name, table in self.tables.items():
                table.to_csv(folder / f"{name}.csv")
