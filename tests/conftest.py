import os

from backends import TESTED
from browser import CHROMIUM

# Each folder of `frameworks` needs its extra, and is collected only when it is named, as `.ci/frameworks` does.
collect_ignore = ["frameworks"] + ([] if "docker" in TESTED else ["sandbox/test_docker.py"])
collect_ignore += [] if CHROMIUM else ["views/test_report_page.py"]

# Testing is a use that this toolchain's non-production licence allows. The README says that the tests opt in.
os.environ["CHAINGYM_ACCEPT_LICENCES"] = "initia"

# So that mixes draw the same episodes on every machine.
os.environ["CHAINGYM_SEED_SECRET"] = "5eed" * 8
