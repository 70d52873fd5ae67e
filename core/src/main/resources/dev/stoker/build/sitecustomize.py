"""Puts the shipped packages, with what their .pth files add, ahead of a node's own. It must work on Python 3.8."""

import os
import site
import sys


def use_shipped_packages() -> None:
    here = os.path.dirname(__file__)
    before = list(sys.path)
    site.addsitedir(os.path.join(os.path.dirname(here), "site-packages"))
    place = before.index(here) + 1
    sys.path[:] = before[:place] + [folder for folder in sys.path if folder not in before] + before[place:]


use_shipped_packages()
