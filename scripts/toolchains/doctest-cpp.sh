# The compiler, CMake and ninja are the machine's own.
for program in g++ cmake ctest ninja; do command -v "$program"; done
micromamba create -q -y -p "$PWD/conda" -c conda-forge --no-deps "doctest${PIN:+=2.4.11}"
