# Go is the machine's own. This fetches testify, and shares the build cache, which holds the compiled standard library.
export GOMODCACHE="$PWD/modules" GOFLAGS="-modcacherw -buildvcs=false"
mkdir testify
cd testify
go mod init example.com/shop
printf 'package shop\n\nimport _ "github.com/stretchr/testify/%s"\n' suite > suite.go
printf 'package shop\n\nimport _ "github.com/stretchr/testify/%s"\n' mock > mock.go
go get "github.com/stretchr/testify${PIN:+@v1.11.1}" "github.com/google/go-cmp${PIN:+@v0.7.0}"
printf 'package shop\n\nimport _ "github.com/google/go-cmp/cmp"\n' > cmp.go
go mod tidy
printf '%s\n' "GOMODCACHE=$GOMODCACHE" "GOCACHE=$(go env GOCACHE)" "GOFLAGS=$GOFLAGS" GOTOOLCHAIN=local > ../env
