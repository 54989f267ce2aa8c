# pytest with Hypothesis, which would change the header of the other pytest cases.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "pytest${PIN:+==9.2.0}" "hypothesis${PIN:+==6.179.0}"
