# Linters for shell, YAML and CSS, and a formatter for Python.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "black${PIN:+==26.12.0}" "yamllint${PIN:+==1.38.0}"
npm install --silent --global --prefix . "stylelint${PIN:+@16.26.1}"
