# shellcheck shell=bash disable=SC2154 # common.sh, sourced first, sets root, cache and system.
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

has_sum() {
  local tool=(sha256sum)
  has sha256sum || tool=(shasum --algorithm 256)
  [ -f "$1" ] && [ "$("${tool[@]}" <"$1" | cut -d' ' -f1)" = "$2" ]
}

install_spark() {
  local sum path jar
  JAVA_HOME=$(find_java) || fail "The test warehouse needs Java 17." "Install it, set JAVA_HOME, and run this again."
  export JAVA_HOME
  mkdir -p "$cache/jars"
  while read -r sum path; do
    jar=$cache/jars/${path##*/}
    if has_sum "$jar" "$sum"; then continue; fi
    say "Fetching ${path##*/} from Maven Central into $cache/jars"
    curl --fail --silent --show-error --location --retry 3 --output "$jar.$$" \
      "https://repo.maven.apache.org/maven2/$path" || fail "Could not fetch ${path##*/}."
    if ! has_sum "$jar.$$" "$sum"; then
      rm "$jar.$$"
      fail "${path##*/} does not have the SHA-256 sum that tests/warehouse/jars.txt pins."
    fi
    mv "$jar.$$" "$jar"
  done <"$root/tests/warehouse/jars.txt"
}
