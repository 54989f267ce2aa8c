# actionlint has shellcheck read the workflows' scripts.
micromamba create -q -y -p "$PWD/conda" -c conda-forge "actionlint${PIN:+=1.7.12}" "shellcheck${PIN:+=0.11.0}"
ln -s ../conda/bin/actionlint ../conda/bin/shellcheck bin
