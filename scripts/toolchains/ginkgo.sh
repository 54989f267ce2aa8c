# Go is the machine's own. This builds Ginkgo's command, and leaves a go.mod and go.sum for the fixtures in `module`.
export GOMODCACHE="$PWD/modules" GOFLAGS="-modcacherw -buildvcs=false"
mkdir module
cd module
go mod init example.com/shop
echo 'package shop' > imports.go
printf 'import _ "github.com/onsi/%s"\n' ginkgo/v2 ginkgo/v2/ginkgo gomega >> imports.go
go get "github.com/onsi/ginkgo/v2${PIN:+@v2.22.2}" "github.com/onsi/gomega${PIN:+@v1.36.2}"
go mod tidy
go build -o ../bin/ginkgo github.com/onsi/ginkgo/v2/ginkgo
printf '%s\n' "GOMODCACHE=$GOMODCACHE" "GOCACHE=$(go env GOCACHE)" "GOFLAGS=$GOFLAGS" GOTOOLCHAIN=local > ../env
