# MCP servers for a database, git and a browser. The sqlite server was written for version 1 of Python's SDK.
# Later releases of GitPython need a newer git than Debian's.
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check --no-compile "mcp<2" "gitpython<3.2" \
  "mcp-server-sqlite${PIN:+==2025.4.25}" "mcp-server-git${PIN:+==2026.1.14}"
npm install --silent --prefix . "@playwright/mcp${PIN:+@0.0.88}"
ln -s ../python/bin/mcp-server-{sqlite,git} ../node_modules/.bin/playwright-mcp bin
