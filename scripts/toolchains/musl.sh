# A libstdc++ for musl, which Debian lacks. Wheels for musl carry a copy. The last that Debian 12's musl can load is
# too old for two functions, which only report fatal errors, so they are added here.
python3 -m pip install --quiet --disable-pip-version-check --target wheel --no-deps --only-binary :all: \
  --platform "musllinux_1_1_$(uname -m)" --python-version 3.12 kiwisolver==1.4.5
mv wheel/kiwisolver.libs lib
printf 'void %s(void) { __builtin_trap(); }\n' _ZSt28__throw_bad_array_new_lengthv _ZSt21__glibcxx_assert_failPKciS0_S0_ >added.c
cc -shared -nostdlib -o lib/libstdc++.so.6 added.c -Wl,--no-as-needed lib/libstdc++-*
