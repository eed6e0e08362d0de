# shellcheck shell=bash disable=SC2154 # common.sh, sourced first, sets cache.
# What the test warehouse's Spark needs besides Python: Java 17, and the jars of tests/warehouse/jars.txt.

# Prints the home of a Java 17. Spark 3.5 does not support newer ones.
find_java() {
  local home on_path
  on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p') || on_path=
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/*17* \
    {/opt/homebrew,/usr/local}/opt/openjdk@17/libexec/openjdk.jdk/Contents/Home; do
    if [ -n "$home" ] && "$home/bin/java" -version 2>&1 | grep 'version "17[."]' >/dev/null; then
      printf '%s\n' "$home"
      return
    fi
  done
  return 1
}

want_spark() {
  has curl || want curl curl curl curl
  find_java >/dev/null || want openjdk-17-jre-headless java-17-openjdk-headless jre17-openjdk-headless openjdk@17
}

install_spark() {
  JAVA_HOME=$(find_java) || fail "The test warehouse needs Java 17." "Install it, set JAVA_HOME, and run this again."
  export JAVA_HOME
  fetch_jars tests/warehouse/jars.txt "$cache/jars"
}
