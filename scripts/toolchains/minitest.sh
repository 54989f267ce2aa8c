# Debian's build, which installs system-wide and so needs root rights where it is missing.
ruby -e 'require "minitest"' || apt-get -o DPkg::Lock::Timeout=600 install -qy --no-install-recommends ruby ruby-minitest
