npm install --prefix . --no-audit --no-fund "jest${PIN:+@30.5.2}"
ln -s ../node_modules/.bin/jest bin/jest
