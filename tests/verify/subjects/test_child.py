"""One run of a program: its replies, its end, and the limit on waiting for it."""

import sys

from exactmdl.verify.subjects.child import Child

AMPLE_SECONDS = 30


def child(script):
    return Child([sys.executable, "-Suc", script])


def test_a_line_is_answered_and_the_rest_is_returned_at_the_end():
    running = child("import sys\nfor line in sys.stdin: print(2 * int(line))\nprint('bye')")
    reply = running.exchange("21", AMPLE_SECONDS)
    rest = running.close(AMPLE_SECONDS)
    assert (reply.strip(), rest.strip()) == (b"42", b"bye")


def test_the_ending_has_the_status_and_the_last_of_the_standard_error():
    running = child("import sys; print('x\\n' * 999, file=sys.stderr); sys.exit('no  room')")
    reply = running.exchange("1", AMPLE_SECONDS)
    running.close(AMPLE_SECONDS)
    assert reply == b""
    assert running.describe_ending().startswith("exited with status 1 with no answer, saying '")
    assert running.describe_ending().endswith("x x no room'")


def test_a_program_that_hangs_is_late_and_is_killed():
    running = child("import time; time.sleep(60)")
    reply = running.exchange("1", 0.01)
    running.close(0)
    assert reply is None
    assert running.process.returncode not in (None, 0)
