# autoconf, automake and libtool are the machine's own.
for program in autoreconf automake libtoolize; do command -v "$program"; done
