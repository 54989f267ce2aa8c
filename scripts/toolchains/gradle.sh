# Without its dependency, a second JDK: the machine's serves.
micromamba create -q -y -p "$PWD/conda" -c conda-forge --no-deps "gradle${PIN:+=9.3.1}"
ln -s "$PWD/conda/bin/gradle" bin/
# No daemon may outlive a run, and a short run is quicker without the optimising compiler.
options="-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
printf 'org.gradle.daemon=false\norg.gradle.welcome=never\norg.gradle.jvmargs=%s\n' "$options" >home/gradle.properties
printf 'GRADLE_USER_HOME=%s\nGRADLE_OPTS=%s\n' "$PWD/home" "$options" >env
