"""`tremaux playground`: Tremaux in a browser, as a static site. See docs/reference/playground.md.

site.py writes the site. In the browser, web/worker.js starts Pyodide and passes the page's
requests to worker.py, which is the same code under CPython.
"""
