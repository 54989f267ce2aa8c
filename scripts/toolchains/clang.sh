micromamba create -qy -p "$PWD/conda" -c conda-forge clangxx lld
ln -s "$PWD"/conda/bin/{clang,clang++,ld.lld} bin/
