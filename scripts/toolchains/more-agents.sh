# Further agents' clients. Three come as a platform's package, and the others need Node 22.
platform=linux-$(node -p process.arch)
micromamba create -qy -p "$PWD/conda" -c conda-forge nodejs=22 &
npm install --prefix . --no-audit --no-fund --ignore-scripts --omit=optional --loglevel=error \
  "@kilocode/cli-$platform${PIN:+@7.7.9}" "@cline/cli-$platform${PIN:+@3.0.76}" "@factory/cli-$platform${PIN:+@0.225.2}" \
  "@earendil-works/pi-coding-agent${PIN:+@1.12.0}" "@qwen-code/qwen-code${PIN:+@0.35.1}"
wait $!
ln -s "$PWD"/conda/bin/node "$PWD"/node_modules/.bin/{pi,qwen} bin/
ln -s "$PWD"/node_modules/{@kilocode/cli-$platform/bin/kilo,@cline/cli-$platform/bin/cline,@factory/cli-$platform/bin/droid} bin/
