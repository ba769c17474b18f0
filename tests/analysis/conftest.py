import linecache

import pytest


@pytest.fixture
def only():
    """`only(report, code, severity, text)`: the report's single finding, which is on a line that holds `text`."""

    def single(report, code, severity, text):
        assert [(found.code, found.severity) for found in report.findings] == [(code, severity)], report
        (found,) = report.findings
        assert text in linecache.getline(found.diagnostic.span.file, found.line), report
        assert report.ok == (severity != "error")
        return found

    return single
