"""Tables and figures in one page. Jinja2 and matplotlib are imported only to make one."""

from ._report import Report, report

__all__ = ["Report", "report"]
