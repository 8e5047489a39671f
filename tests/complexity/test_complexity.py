import subprocess
import sys


def test_importing_does_not_load_numpy():
    script = "import sys, exactmdl.complexity; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
