#!/bin/sh
# A whole D7P engine. It drops each disc in the lowest column, the leftmost of equals.

lowest_column() {
  # The rows run from the top, so the last empty cell lies in the lowest row that has room.
  empty_above=${1%0*}
  row_start=$((${#empty_above} / 7 * 7))
  row=$(printf %s "$1" | cut -c "$((row_start + 1))-$((row_start + 7))")
  left=${row%%0*}
  case $row in
    *0*) echo "${#left}" ;;
    *) echo none ;;
  esac
}

while read -r command source digits _; do
  case $command in
    d7p) printf 'id name lowest-column\nid family rule\nid public-information true\nd7pok\n' ;;
    isready) echo readyok ;;
    position) if [ "$source" = board ]; then board=$digits; else board=0000000; fi ;;
    go) echo "bestmove $(lowest_column "$board")" ;;
    quit) exit 0 ;;
  esac
done
