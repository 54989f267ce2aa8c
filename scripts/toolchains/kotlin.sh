# Without its dependency, a second JDK: the machine's serves.
micromamba create -q -y -p "$PWD/conda" -c conda-forge --no-deps "kotlin${PIN:+=2.3.20}"
ln -s "$PWD/conda/libexec/kotlin/bin/kotlinc" bin/
