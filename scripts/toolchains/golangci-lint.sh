micromamba create -q -y -p "$PWD/conda" -c conda-forge --no-deps "golangci-lint${PIN:+=2.12.2}"
ln -s ../conda/bin/golangci-lint bin
printf '%s\n' "GOCACHE=$(go env GOCACHE)" GOFLAGS=-buildvcs=false GOTOOLCHAIN=local > env
