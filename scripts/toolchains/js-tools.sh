# Bundlers and the smaller test runners, in versions that run on Node 20.
npm install --prefix . --no-audit --no-fund \
  "ava@6${PIN:+.4.1}" "tsd${PIN:+@0.33.0}" "tape${PIN:+@5.12.0}" "bats${PIN:+@1.13.0}" "c8${PIN:+@12.0.0}" \
  "vite${PIN:+@8.4.6}" "webpack${PIN:+@5.114.5}" "webpack-cli@6${PIN:+.0.1}" "esbuild${PIN:+@0.28.2}" \
  "tsup@8${PIN:+.5.0}" "typescript@5${PIN:+.9.3}"
for tool in ava tsd tape c8 vite webpack esbuild tsup tsc; do ln -s "../node_modules/.bin/$tool" bin; done
ln -s ../node_modules/bats/bin/bats bin
