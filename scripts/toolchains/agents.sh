# The five agents' clients.
npm install --prefix . --no-audit --no-fund --ignore-scripts \
  "@anthropic-ai/claude-code${PIN:+@2.1.358}" "@github/copilot${PIN:+@1.0.102}" "@openai/codex${PIN:+@0.177.4}" \
  "@google/gemini-cli${PIN:+@0.72.0}" "opencode-ai${PIN:+@1.19.5}"
# Two put their binary in place with a script that may start it, so it gets none of the developer's environment.
for script in @anthropic-ai/claude-code/install.cjs opencode-ai/postinstall.mjs; do
  env -i PATH="$PATH" HOME="$PWD/home" TMPDIR="$PWD/home" node "node_modules/$script"
done
for client in claude copilot codex gemini opencode; do ln -s "../node_modules/.bin/$client" bin; done
