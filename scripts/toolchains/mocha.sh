npm install --prefix . --no-audit --no-fund "mocha${PIN:+@12.0.3}" chai@4
ln -s ../node_modules/.bin/mocha bin/mocha
