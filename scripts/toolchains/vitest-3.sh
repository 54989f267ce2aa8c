npm install --prefix . --no-audit --no-fund "vitest@3${PIN:+.2.4}"
ln -s ../node_modules/.bin/vitest bin/vitest
