micromamba create -q -y -p "$PWD/conda" -c conda-forge "dotnet-sdk${PIN:+=10.0.401}"
ln -s "$PWD/conda/lib/dotnet/dotnet" bin/
# No telemetry, no first-run text, and no build server that outlives a run.
cat >env <<END
DOTNET_ROOT=$PWD/conda/lib/dotnet
DOTNET_CLI_TELEMETRY_OPTOUT=1
DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
DOTNET_NOLOGO=1
DOTNET_GENERATE_ASPNET_CERTIFICATE=false
DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
MSBUILDDISABLENODEREUSE=1
UseSharedCompilation=false
END
