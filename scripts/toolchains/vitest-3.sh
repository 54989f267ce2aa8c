npm install --prefix . --no-audit --no-fund "vitest@3${PIN:+.2.4}" "typescript@5${PIN:+.9.3}"
ln -s ../node_modules/.bin/vitest bin/vitest
ln -s ../node_modules/.bin/tsc bin/tsc
