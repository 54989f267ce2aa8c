micromamba create -qy -p "$PWD/conda" -c conda-forge "opentofu${PIN:+=1.11.5}"
ln -s "$PWD/conda/bin/tofu" bin/
