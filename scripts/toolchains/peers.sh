# The peers that the benchmarks run beside cartoon. mcporter needs a newer Node, which only it gets.
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check "cartoon${PIN:+==0.7.0}" "mcptoon${PIN:+==0.8.31}"
ln -s ../python/bin/cartoon bin/rust-cartoon
ln -s ../python/bin/mcptoon bin/mcptoon

npm install --silent --prefix . "tokenjuice${PIN:+@0.8.5}" "mcporter${PIN:+@0.12.3}" "node-linux-$(node -p process.arch)@24"
ln -s ../node_modules/.bin/tokenjuice bin/tokenjuice
printf '#!/bin/sh\nexec %s/node_modules/node-linux-%s/bin/node %s/node_modules/.bin/mcporter "$@"\n' \
  "$PWD" "$(node -p process.arch)" "$PWD" >bin/mcporter
chmod +x bin/mcporter
