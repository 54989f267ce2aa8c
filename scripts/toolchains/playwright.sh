npm install --prefix . --no-audit --no-fund "@playwright/test${PIN:+@1.66.1}"
ln -s ../node_modules/.bin/playwright bin/playwright
