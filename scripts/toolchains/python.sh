# pytest with its common plugins, and the launchers and installers that it runs behind.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "uv${PIN:+==0.14.0}"
bin/uv pip install --quiet --compile-bytecode --python bin/python \
  "pytest${PIN:+==9.2.0}" "pytest-xdist${PIN:+==3.9.0}" "pytest-cov${PIN:+==7.1.0}" \
  "pytest-timeout${PIN:+==2.4.0}" "tox${PIN:+==4.71.1}"
