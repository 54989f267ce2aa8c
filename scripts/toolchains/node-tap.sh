npm install --prefix . --no-audit --no-fund "tap${PIN:+@21.8.0}"
ln -s ../node_modules/.bin/tap bin/tap
