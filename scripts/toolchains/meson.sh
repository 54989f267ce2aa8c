python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "meson${PIN:+==1.13.1}"
