# pytest with pytest-pretty, which changes the output of every run once it is installed.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "pytest${PIN:+==9.2.0}" "pytest-pretty${PIN:+==1.3.0}"
