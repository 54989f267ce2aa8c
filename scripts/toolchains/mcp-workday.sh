# MCP servers for a database, git and a browser. The sqlite server was written for version 1 of Python's SDK.
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check --no-compile "mcp<2" \
  "mcp-server-sqlite${PIN:+==2025.4.25}" "mcp-server-git${PIN:+==2026.1.14}"
npm install --silent --prefix . "@playwright/mcp${PIN:+@0.0.88}"
ln -s ../python/bin/mcp-server-{sqlite,git} ../node_modules/.bin/playwright-mcp bin
