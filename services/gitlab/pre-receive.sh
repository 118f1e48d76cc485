#!/bin/sh
# The server has judged the push's commands. What only its objects can show is checked here.
# REFUSAL: why it is refused, if it is. FAST_FORWARDS: OLD:NEW of each branch that may not be forced.

refuse() {
  echo "GitLab: $1" >&2
  exit 1
}

for pair in $FAST_FORWARDS; do
  git merge-base --is-ancestor "${pair%:*}" "${pair#*:}" 2>/dev/null ||
    refuse "You are not allowed to force push code to a protected branch on this project."
done
[ -z "$REFUSAL" ] || refuse "$REFUSAL"

too_large="Your push has been rejected, because this repository has exceeded its size limit."
git cat-file --batch-all-objects --unordered --batch-check='%(objectsize)' |
  awk -v file="$LARGEST_FILE" '{ all += $1 } $1 > file || all > 96 * 2^20 || NR > 100000 { exit 1 }' ||
  refuse "$too_large"

# A few small trees that name each other can stand for billions of files.
while read -r _ new _; do
  [ "$(git ls-tree -r -t --name-only "$new" 2>/dev/null | head -n 20001 | wc -l)" -le 20000 ] ||
    refuse "$too_large"
done
