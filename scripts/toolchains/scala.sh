# Both compilers, from their libraries on the machine's JDK.
install_compiler() {
  echo "<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>
    <dependencies><dependency><groupId>org.scala-lang</groupId><artifactId>$2</artifactId><version>$3</version>
    </dependency></dependencies></project>" >pom.xml
  mvn -q "-Dmaven.repo.local=$PWD/repository" dependency:copy-dependencies "-DoutputDirectory=$PWD/$1"
  printf '#!/bin/sh\nexec java -cp "%s/*" %s -usejavacp "$@"\n' "$PWD/$1" "$4" >"bin/$1"
  chmod +x "bin/$1"
}
install_compiler scalac scala3-compiler_3 3.7.4 dotty.tools.dotc.Main
install_compiler scalac2 scala-compiler 2.13.16 scala.tools.nsc.Main
