import codecs
import os
import subprocess
import sys
from random import Random

import pytest

from tremaux.files import decode, encoding_of, open_json, read_bytes, write_atomically
from tremaux.robot.errors import InputError

MARKED = "utf-8-sig", "utf-16", "utf-32"
UNICODE = "utf-8", *MARKED, "utf-16-le", "utf-16-be"


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "m.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        write_atomically(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("m.txt", "old")]


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs Linux's unnamed files")
def test_a_write_that_is_killed_leaves_nothing(tmp_path):
    code = "import os, sys, tremaux; os.fsync = lambda _: os.kill(os.getpid(), 9); "
    code += "tremaux.save_maze(tremaux.generate_maze(), sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "m.txt"]).returncode == -9
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_cannot_be_read_is_explained(tmp_path):
    (tmp_path / "finals.txt").write_bytes(b"0" * 101)
    for name, message in (
        ("final.txt", "Did you mean .*finals"),
        ("", "folder"),
        ("finals.txt", "limit"),
    ):
        with pytest.raises(InputError, match=message):
            read_bytes(tmp_path / name, 100)


@pytest.mark.skipif(os.name != "posix", reason="needs an endless device")
def test_an_endless_file_is_refused():
    with pytest.raises(InputError, match="limit"):
        read_bytes("/dev/zero", 100)


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize(
    "text", ["x", "d: 90°\n", "# µ\n", "a: “b”", "+--+\n" * 99_999 + "# Zoë\n"], ids=len
)
def test_text_is_decoded_and_encoded_as_it_was_saved(encoding, text):
    data = text.encode(encoding)
    assert decode(data) == text
    assert text.encode(encoding_of(data)) == data


@pytest.mark.parametrize("alphabet", ["█ ", "⬛⬜", "─│┼┌┐└┘ ", "#·", "🧱🟩", "迷路"])
def test_a_drawing_is_never_taken_for_another_encoding(alphabet):
    for length in range(1, 40):
        text = "".join(Random(length).choices(alphabet, k=length))
        assert {decode(text.encode(encoding)) for encoding in ("utf-8", *MARKED)} == {text}


def test_spaces_and_line_ends_are_made_plain():
    assert decode("a:\u00a01\r\nb\rc\n\x1a".encode()) == "a: 1\nb\nc\n"
    assert decode(codecs.BOM_UTF8 + b"caf\xe9 noir") == "café noir"


def test_any_bytes_can_be_decoded():
    for length in range(300):
        data = Random(length).randbytes(length)
        assert data.decode(encoding := encoding_of(data)).encode(encoding) == data


@pytest.mark.parametrize("encoding", UNICODE)
def test_json_is_streamed_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "a.jsonl").write_bytes('{}\r\n{"a": "Zoë"}\r\n'.encode(encoding))
    with open_json(path) as text:
        assert list(text) == ["{}\n", '{"a": "Zoë"}\n']
