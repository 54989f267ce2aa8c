# Django and SymPy with their own test runners, Sphinx and coverage.py.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check "uv${PIN:+==0.14.0}"
bin/uv pip install --quiet --python bin/python \
  "django${PIN:+==5.2.20}" "sympy${PIN:+==1.14.0}" "sphinx${PIN:+==9.0.4}" "coverage${PIN:+==7.18.1}"
