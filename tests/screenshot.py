"""Makes docs/overview.png from the demo: `python -m tests.screenshot`."""

import subprocess
import tempfile

from fleetgauge.warehouse import Workspace
from tests.support import COMMAND, ROOT
from tests.support.browser import opened, serving

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([COMMAND, "demo", "--no-serve", "--workspace", folder], check=True)
        with serving(Workspace(folder)) as url, opened(url, charts=3) as (page, _):
            page.wait_for_timeout(1000)
            clip = {"x": 0, "y": 30, "width": 1400, "height": 1290}
            page.screenshot(path=ROOT / "docs" / "overview.png", clip=clip)
