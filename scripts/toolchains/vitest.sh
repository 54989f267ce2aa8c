# Vitest 5 needs a newer Node than 20. The cases for that Node's own test runner use this toolchain too.
micromamba create -q -y -p "$PWD/conda" -c conda-forge "nodejs${PIN:+=24}"
ln -s ../conda/bin/node bin/node
PATH="$PWD/bin:$PATH" npm install --prefix . --no-audit --no-fund "vitest${PIN:+@5.1.2}" "@vitest/coverage-v8${PIN:+@5.1.2}"
ln -s ../node_modules/.bin/vitest bin/vitest
