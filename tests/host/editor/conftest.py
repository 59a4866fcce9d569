import pytest

from support.browser import editor


@pytest.fixture(scope="package")
def page(server):
    """The real editor, on the real server. It is slow to open, so these files share one."""
    with editor(server.url) as page:
        yield page


@pytest.fixture(autouse=True)
def no_open_dialog(page):
    """The older editor shows an error in a dialog, which would take the next test's clicks."""
    page.evaluate("document.querySelectorAll('.p-dialog-close-button').forEach(b => b.click())")


@pytest.fixture(autouse=True)
def usual_view(page):
    """The older editor keeps the last test's view for a workflow that brings none."""
    page.evaluate("app.canvas.ds.reset()")
