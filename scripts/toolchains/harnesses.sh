# The frameworks of docs/harnesses.md.
npm install --prefix . --no-audit --no-fund --ignore-scripts "@anthropic-ai/claude-agent-sdk${PIN:+@0.3.358}"
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "uv${PIN:+==0.14.0}"
bin/uv pip install --quiet --python bin/python "mini-swe-agent${PIN:+==2.4.6}"
