"""Fuzzes each target in a process of its own, and fails if any has a finding."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

TARGETS = ("detector-model", "clip-model", "manifest", "cvat", "coco")


def is_clean(target: str, folder: Path, seconds: int) -> bool:
    shutil.rmtree(findings := folder / "findings", ignore_errors=True)
    findings.mkdir(parents=True)
    command = [sys.executable, "-m", "fuzzing.session", target, str(folder), str(seconds)]
    with (folder / "log").open("w") as log:
        # Each BLAS thread takes address space, which the session limits.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        status = subprocess.run(command, stdout=log, stderr=log, env=environment).returncode
    print(f"{target}: {(folder / 'log').read_text(errors='replace').splitlines()[-1]}")
    if status:
        print(f"  It crashed, hung or ran out of memory on {folder / 'case'}; see {log.name}")
    for finding in sorted(findings.iterdir()):
        print(f"  {finding}")
    return not status and not any(findings.iterdir())


def main() -> int:
    parser = argparse.ArgumentParser("tools/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default, all")
    parser.add_argument("--seconds", type=int, default=180, help="for each target")
    parser.add_argument("--folder", type=Path, required=True, help="for corpora and findings")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    targets = options.targets or TARGETS
    results = [is_clean(own, options.folder / own, options.seconds) for own in targets]
    return 0 if all(results) else 1


sys.exit(main())
