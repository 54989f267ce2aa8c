# Nothing to install: Node is a prerequisite, and Bun and Deno come with `npm ci`.
node --version
