# A libstdc++ for musl, which Debian lacks. Wheels for musl carry a copy of it, under another name.
python3 -m pip install --quiet --disable-pip-version-check --target wheel --no-deps --only-binary :all: \
  --platform "musllinux_1_2_$(uname -m)" --python-version 3.12 "kiwisolver${PIN:+==1.4.9}"
mkdir lib
cp wheel/kiwisolver.libs/libgcc_s* lib
cp wheel/kiwisolver.libs/libstdc++* lib/libstdc++.so.6
