# Debian's build, which installs system-wide and so needs root rights where it is missing.
command -v rubocop || apt-get -o DPkg::Lock::Timeout=600 install -qy --no-install-recommends rubocop
