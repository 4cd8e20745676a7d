"""What a Space runs. `paraform publish` puts paraform's wheel beside this file."""

import site
import subprocess
import sys
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    # A Space installs requirements.txt before it has the other files, so the wheel cannot be listed there.
    if find_spec("paraform") is None:
        [wheel] = Path(__file__).parent.glob("paraform-*.whl")
        subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", wheel], check=True)
        site.addsitedir(site.getusersitepackages())  # where pip puts it for a user who is not root
        invalidate_caches()
    serving = import_module("paraform.space.serving")
    serving.launch(import_module("paraform.space.demo").build()).block_thread()
