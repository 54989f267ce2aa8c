micromamba create -qy -p "$PWD/conda" -c conda-forge "conda${PIN:+=26.7.3}"
ln -s "$PWD/conda/bin/conda" bin/
