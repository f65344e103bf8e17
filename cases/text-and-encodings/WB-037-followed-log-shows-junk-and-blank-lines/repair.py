import codecs
import re

MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
LINE_ENDING = re.compile(r"\r\n|\r|\n")


def open_decoder(head):
    """Return a decoder for a file that starts with head, and the bytes to give it."""
    encoding, body = "utf-8", head
    for mark, name in MARKS.items():
        if head.startswith(mark):
            encoding, body = name, head.removeprefix(mark)
    return codecs.getincrementaldecoder(encoding)(errors="replace"), body


class StreamDecoder:
    """Turns chunks of bytes into text."""

    def __init__(self):
        self.decoder = None
        self.head = b""

    def decode(self, chunk):
        if self.decoder is None:
            self.head += chunk
            if any(mark.startswith(self.head) for mark in MARKS):
                return ""
            self.decoder, chunk = open_decoder(self.head)
        return self.decoder.decode(chunk)


class LineSplitter:
    """Turns pieces of text into lines."""

    def __init__(self):
        self.partial = ""
        self.after_cr = False

    def feed(self, text):
        if not text:
            return []
        fresh = text.removeprefix("\n") if self.after_cr else text
        self.after_cr = text.endswith("\r")
        *lines, self.partial = LINE_ENDING.split(self.partial + fresh)
        return lines

    def finish(self):
        return [self.partial] if self.partial else []


class LogReader:
    """Follows one log file as it is written."""

    def __init__(self):
        self.decoder = StreamDecoder()
        self.splitter = LineSplitter()

    def read(self, chunk):
        return self.splitter.feed(self.decoder.decode(chunk))

    def close(self):
        return self.splitter.finish()


def solve(chunks):
    reader = LogReader()
    batches = [reader.read(chunk) for chunk in chunks]
    return [*batches, reader.close()]
