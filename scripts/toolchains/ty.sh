# Astral's type checker.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "ty${PIN:+==1.5.0}"
