"""The nbdev processors that make the site's pages and sidebar.

nbdev imports them by the names in settings.ini, so `install.py` puts tools/ on the path of .venv.
"""
