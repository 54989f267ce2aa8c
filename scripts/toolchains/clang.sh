micromamba create -qy -p "$PWD/conda" -c conda-forge "clangxx${PIN:+=23.1.3}" "lld${PIN:+=22.1.6}"
ln -s "$PWD"/conda/bin/{clang,clang++,ld.lld} bin/
