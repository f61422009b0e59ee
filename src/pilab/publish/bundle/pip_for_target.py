"""Runs pip as if on another machine. This is the only code that uses pip's private interface.

`pip download --platform` picks that machine's wheels, but judges a requirement such as
`x; sys_platform == "linux"` by this machine, and has no option to do otherwise. Should a later pip
ignore the facts given here, `download.unmet` notices, and so do the tests.

    python pip_for_target.py FACTS_AS_JSON PIP_ARGUMENT...
"""

import json
import runpy
import sys

if __name__ == "__main__":
    from pip._vendor.packaging import markers

    markers.default_environment = json.loads(sys.argv.pop(1)).copy
    runpy.run_module("pip", run_name="__main__")
