# shellcheck shell=bash disable=SC2154 # common.sh, sourced first, sets cache.
# The Unity Catalog server of tests/catalogs. The Hive Metastore and moto come with the Python packages.

# The list is what `mvn dependency:build-classpath` gives for unitycatalog-server, without the jars that only
# serve cloud credentials, other databases, metrics and native transports. It needs fetch.sh.
install_catalogs() {
  fetch_jars tests/catalogs/servers/unity-jars.txt "$cache/unity"
}
