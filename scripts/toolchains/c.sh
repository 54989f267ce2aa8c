# gcc, make, CMake, ninja and GoogleTest are the machine's own.
for program in gcc g++ make cmake ctest ninja; do command -v "$program"; done
