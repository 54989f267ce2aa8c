# cartoon 0.1, built from this repository's history, for the test of an upgrade.
commit=897919ff01911099ee1a726345e408bf6880eb57
repository=$(dirname "$0")/../..
if ! git -C "$repository" cat-file -e "$commit^{commit}"; then
  echo "This clone lacks commit $commit, version 0.1. If it is shallow, run: git fetch --unshallow" >&2
  exit 1
fi
mkdir source
git -C "$repository" archive "$commit" | tar -x -C source
(cd source && npm ci --no-audit --no-fund --ignore-scripts && npm run build -- --quick)
mv source/dist/cartoon bin/
rm -rf source/node_modules source/fixtures
