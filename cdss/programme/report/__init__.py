"""The case report: a PDF of one or two pages."""

from cdss.programme.report.pages import report_pdf

__all__ = ["report_pdf"]
