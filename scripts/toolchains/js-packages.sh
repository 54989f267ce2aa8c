# pnpm and Yarn, each in two generations whose output differs. npm comes with Node.
npm install --prefix . --no-audit --no-fund \
  "pnpm${PIN:+@12.31.0}" pnpm10@npm:pnpm@10.18.0 "yarn${PIN:+@1.22.22}" "yarn4@npm:@yarnpkg/cli-dist${PIN:+@4.19.0}"
mkdir other
ln -s ../node_modules/pnpm/pnpm ../node_modules/yarn/bin/yarn bin
ln -s ../node_modules/pnpm10/bin/pnpm.cjs other/pnpm
ln -s ../node_modules/yarn4/bin/yarn.js other/yarn
printf '%s\n' npm_config_update_notifier=false YARN_ENABLE_TELEMETRY=0 > env
