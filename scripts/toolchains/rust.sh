# The machine's own Rust, with nextest beside it.
micromamba create -qy -p "$PWD/conda" -c conda-forge "cargo-nextest${PIN:+=0.9.132}"
ln -s ../conda/bin/cargo-nextest bin/
ln -s "$(rustc --print sysroot)"/bin/* bin/
