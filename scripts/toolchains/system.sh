# git, apt, curl and wget are the machine's own.
for program in git apt-get dpkg-deb curl wget; do command -v "$program"; done
