# shellcheck shell=bash disable=SC2154 # common.sh, sourced first, sets root.
# Downloads that are pinned by their SHA-256 sums.

parallel_fetches=8

has_sum() {
  local tool=(sha256sum)
  has sha256sum || tool=(shasum --algorithm 256)
  [ -f "$1" ] && [ "$("${tool[@]}" <"$1" | cut -d' ' -f1)" = "$2" ]
}

# fetch URL FILE SUM PINNED_IN creates FILE only once it is whole and has that sum.
fetch() {
  local url=$1 file=$2 sum=$3 pinned_in=$4 partial=$2.$$
  if ! curl --fail --silent --show-error --location --retry 3 --output "$partial" "$url"; then
    rm -f "$partial"
    fail "Could not fetch ${url##*/}."
  fi
  if ! has_sum "$partial" "$sum"; then
    rm "$partial"
    fail "${url##*/} does not have the SHA-256 sum that $pinned_in pins."
  fi
  mv "$partial" "$file"
}

# fetch_jars LIST FOLDER fetches what FOLDER lacks. Each line of LIST has a sum and a path in Maven Central.
fetch_jars() {
  local list=$1 folder=$2 sum path missing=() lane at lanes=() failed=
  mkdir -p "$folder"
  while read -r sum path; do
    has_sum "$folder/${path##*/}" "$sum" || missing+=("$sum $path")
  done <"$root/$list"
  [ ${#missing[@]} -gt 0 ] || return 0

  say "Fetching ${#missing[@]} of the jars in $list from Maven Central into $folder"
  for ((lane = 0; lane < parallel_fetches; lane++)); do
    for ((at = lane; at < ${#missing[@]}; at += parallel_fetches)); do
      read -r sum path <<<"${missing[at]}"
      fetch "https://repo.maven.apache.org/maven2/$path" "$folder/${path##*/}" "$sum" "$list"
    done &
    lanes+=($!)
  done
  for lane in "${lanes[@]}"; do wait "$lane" || failed=yes; done
  [ -z "$failed" ] || fail "Some jars of $list are missing."
}
