# ESLint, TypeScript 7 and 5, Biome, oxlint and Prettier.
npm install --prefix . --no-audit --no-fund \
  "eslint${PIN:+@10.17.0}" "typescript${PIN:+@7.1.2}" typescript5@npm:typescript@5.9.3 \
  "@biomejs/biome${PIN:+@2.6.12}" "oxlint${PIN:+@1.100.0}" "prettier${PIN:+@3.10.3}"
for tool in eslint biome oxlint prettier; do ln -s "../node_modules/.bin/$tool" bin; done
ln -s ../node_modules/typescript/bin/tsc bin
mkdir v5
ln -s ../node_modules/typescript5/bin/tsc v5
