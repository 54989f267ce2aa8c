# Tools that take too long to install for the live tier: Next.js, and Vite 6 with Rollup.
npm install --prefix . --no-audit --no-fund \
  "next${PIN:+@16.5.3}" "react${PIN:+@19.3.1}" "react-dom${PIN:+@19.3.1}" typescript@5 @types/react @types/node@20 \
  vite@6
for tool in next vite; do ln -s "../node_modules/.bin/$tool" bin; done
echo NEXT_TELEMETRY_DISABLED=1 > env
