# Swift 6.0 is in Debian 13 only, so it gets a root file system of its own. That takes root rights and 3 GB, which is
# why its cases stay out of the live tier.
apt-get download debootstrap
dpkg-deb --extract debootstrap_*.deb bootstrap
DEBOOTSTRAP_DIR=$PWD/bootstrap/usr/share/debootstrap bootstrap/usr/sbin/debootstrap --variant=minbase \
  --include=swiftlang,swiftlang-dev,libc6-dev,g++,git trixie root
rm -r bootstrap debootstrap_*.deb root/var/cache/apt/archives/*.deb

cat > bin/swift <<SCRIPT
#!/bin/sh
exec unshare --mount sh -ec '
  for folder in dev proc tmp; do mount --rbind "/\$folder" "\$0/\$folder"; done
  exec chroot "\$0" env -C "\$PWD" HOME=/root PATH=/usr/bin swift "\$@"' "$PWD/root" "\$@"
SCRIPT
chmod +x bin/swift
