# Python's linters and type checkers, and pre-commit to run them.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "uv${PIN:+==0.14.0}"
bin/uv pip install --quiet --python bin/python \
  "ruff${PIN:+==0.17.8}" "mypy${PIN:+==2.5.0}" "flake8${PIN:+==7.5.0}" "pylint${PIN:+==4.2.1}" \
  "pre-commit${PIN:+==4.7.0}"
npm install --silent --global --prefix . "pyright${PIN:+@1.1.414}"
