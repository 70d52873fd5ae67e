#!/usr/bin/env bash
# Installs Stoker as DIR/bin/stoker, from a clone or from an unpacked release archive.
set -euo pipefail

fail() {
  printf 'error[install]: %s\nhint: %s\n' "$1" "$2" >&2
  exit "$3"
}

usage='write ./install.sh [--prefix DIR]; the default is ~/.local'
prefix=$HOME/.local
case "$#:${1:-}" in
  0:) ;;
  2:--prefix) prefix=$2 ;;
  1:--prefix=*) prefix=${1#*=} ;;
  1:-h | 1:--help) echo "$usage" && exit ;;
  *) fail "unknown arguments: $*" "$usage" 2 ;;
esac
[[ -n $prefix ]] || fail "the prefix is empty" "$usage" 2
[[ $prefix != \~/* ]] || prefix=$HOME/${prefix#*/}

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
built=$here/lib
if [[ -f $here/pom.xml ]]; then
  "$here/stoker" --version >/dev/null
  built=$here/target/home
fi

if ! mkdir -p -- "$prefix/bin" "$prefix/lib" 2>/dev/null || [[ ! -w $prefix/bin || ! -w $prefix/lib ]]; then
  fail "cannot write to $prefix" "name a folder of your own with --prefix" 3
fi
prefix=$(CDPATH='' cd -- "$prefix" && pwd -P)
[[ $prefix != *:* ]] || fail "Java cannot run from a path with a colon: $prefix" "name another folder with --prefix" 2
home=$prefix/lib/stoker
[[ ! -e $home || -f $home/stoker.jar ]] || fail "$home exists, and is not an installed Stoker" "move it away" 2

# The new files are whole before the old ones go, and a command that is running keeps those that it has open.
work=$(mktemp -d "$prefix/lib/.stoker.XXXXXX")
trap 'rm -rf -- "$work"' EXIT
mkdir "$work/new"
cp -- "$built"/*.jar "$built/stoker" "$built/find-java" "$work/new"
jdk=$(sh "$built/find-java")
printf '%s\n' "$jdk" >"$work/new/java-home"
chmod -R a+rX "$work/new"
"$work/new/stoker" --version >/dev/null
[[ ! -e $home ]] || mv -- "$home" "$work/old"
mv -- "$work/new" "$home"
printf '#!/bin/sh\nexec '"'%s'"' "$@"\n' "${home//\'/\'\\\'\'}/stoker" >"$work/stoker"
chmod 755 "$work/stoker"
mv -f -- "$work/stoker" "$prefix/bin/stoker"

# A class archive belongs to one JDK and one path. Without it, commands only start more slowly.
if "$jdk/bin/java" -Xshare:dump -XX:+UseG1GC --enable-native-access=ALL-UNNAMED \
  -XX:SharedClassListFile="$built/classes.list" -XX:SharedArchiveFile="$work/stoker.jsa" \
  -cp "$home/stoker.jar" >/dev/null 2>&1; then
  mv -- "$work/stoker.jsa" "$home"
fi

for pair in bash:bash-completion/completions/stoker zsh:zsh/site-functions/_stoker fish:fish/vendor_completions.d/stoker.fish; do
  file=$prefix/share/${pair#*:}
  mkdir -p -- "${file%/*}"
  "$home/stoker" completion "${pair%%:*}" >"$file"
done

printf '%12s %s as %s\n' Installed "$("$home/stoker" --version)" "$prefix/bin/stoker" >&2
[[ :$PATH: == *":$prefix/bin:"* ]] || echo "hint: add $prefix/bin to your PATH" >&2
