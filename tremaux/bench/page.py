"""The frame and the ranking table that bench's report shares with grade's pages."""

import html
from collections.abc import Iterable, Sequence
from pathlib import Path

from tremaux.bench.wording import percent
from tremaux.terminal.console import safe
from tremaux.version import __version__

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:"


def text(value: object) -> str:
    return html.escape(safe(value))


def page(
    command: str, title: str, body: Iterable[str], footer: str, mark: str, scripts: bool = False
) -> str:
    """One file that fetches nothing. `title` and `footer` are text; `body` and `mark` are HTML."""
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    policy = _POLICY + "; script-src 'unsafe-inline'" * scripts
    return "\n".join(
        [
            f'<!doctype html><html lang="en"><head><meta charset="utf-8">\n{mark}',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<link rel="icon" href="data:,"><title>{text(title)}</title><style>{style}</style>',
            f'</head><body><header><p class="brand">Tremaux {command}</p><h1>{text(title)}</h1>',
            "</header><main>",
            *body,
            f"</main><footer>{text(footer)} Tremaux {__version__}.</footer></body></html>\n",
        ]
    )


def ranking_table(
    who: str, titles: Sequence[str], rows: Iterable[tuple[int, str, Sequence[str]]]
) -> str:
    """Each row is a rank, a name and a cell for each title, in HTML."""
    parts = ['<div class="scroll"><table class="ranking"><thead><tr>']
    parts += [*(f"<th>{title}</th>" for title in (who, *titles)), "</tr></thead><tbody>"]
    for rank, name, cells in rows:
        parts.append(f'\n<tr><th><span class="rank">{rank}</span>{name}</th>')
        parts += [f'<td data-title="{t}">{c}</td>' for t, c in zip(titles, cells, strict=True)]
        parts.append("</tr>")
    return "".join([*parts, "</tbody></table></div>"])


def rate_bar(share: float) -> str:
    bar = f'<span class="bar"><span style="width:{share:.1%}"></span></span>'
    return f'{bar}<span class="rate">{percent(share)}</span>'
