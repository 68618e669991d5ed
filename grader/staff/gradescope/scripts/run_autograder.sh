#!/usr/bin/env bash
# Gradescope runs this as root, once for each submission.
set -euo pipefail

root=$(dirname "$(realpath "$0")")
root=${root%/source}
[[ -f $root/source/assignment.txt ]] || root=/autograder
cd "$root"

# This stands if anything below fails.
mkdir -p results
cat >results/unfinished.json <<'JSON'
{
  "score": 0,
  "output": "Grading did not finish. This is no fault of your submission, and this score is not your grade. Please tell the course staff.",
  "output_format": "text"
}
JSON
mv results/unfinished.json results/results.json

# Without Landlock only permissions hide files from student code. Gradescope makes some of these afresh for each run.
for private in source results submission submission_metadata.json python/lib/python*/site-packages/treegrade; do
  [[ ! -e $private ]] || chmod go-rwx "$private"
done
chmod go-w . run_autograder

python=$root/python/bin/python
if ! "$python" -I -c 'import landlock; landlock.Ruleset()' 2>/dev/null; then
  # treegrade refuses to run student code if one of them stays writable.
  chmod o-w /tmp /var/tmp /run/lock /dev/shm /dev/mqueue 2>/dev/null || true
fi

export TREEGRADE_CONTAINER=1 OPENBLAS_NUM_THREADS=1
exec "$python" -I -m treegrade.staff.gradescope "$root" "$(<source/assignment.txt)"
