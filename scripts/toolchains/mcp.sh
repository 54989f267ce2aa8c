# The reference MCP servers, and the protocol's conformance suite.
npm install --silent --prefix . "@modelcontextprotocol/conformance${PIN:+@0.1.16}" \
  @modelcontextprotocol/server-{everything,filesystem,memory}"${PIN:+@2026.8.31}"
ln -s ../node_modules/.bin/mcp-server-{everything,filesystem,memory} bin
