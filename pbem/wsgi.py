"""Serves the site under a WSGI server, as in `gunicorn pbem.wsgi`."""

import os

from django.core.wsgi import get_wsgi_application

from pbem.commands import prepare_home

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pbem.settings")
application = get_wsgi_application()
prepare_home()
