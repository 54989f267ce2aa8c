# The machine's Maven and JDK. The projects pin their plugins, which the first run downloads into this folder.
mvn --version
echo "MAVEN_OPTS=-Dmaven.repo.local=$PWD/repository -XX:TieredStopAtLevel=1 -XX:+UseSerialGC" >env
