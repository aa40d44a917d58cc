from pbem.settings import *  # noqa: F403

INSTALLED_APPS += ["benchmarks.floor"]  # noqa: F405
