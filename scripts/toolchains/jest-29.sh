npm install --prefix . --no-audit --no-fund "jest@29${PIN:+.7.0}"
ln -s ../node_modules/.bin/jest bin/jest
