"""Writing a long file in large blocks, which is far quicker than a record at a time."""

from pathlib import Path

from logkv.directory import Directory

BLOCK_SIZE = 64 * 1024


class BlockWriter:
    def __init__(self, directory: Directory, path: Path) -> None:
        self.position = 0
        self._directory = directory
        self._file = path.open("wb", buffering=0)
        self._block = bytearray()

    def write(self, data: bytes) -> None:
        self._block += data
        self.position += len(data)
        if len(self._block) >= BLOCK_SIZE:
            self._drain()

    def close(self) -> None:
        """Finish the file and release it. Cleanup code may call this again."""
        if self._file.closed:
            return
        with self._file:
            self._drain()
            self._directory.sync_file(self._file)

    def _drain(self) -> None:
        block, self._block = self._block, bytearray()
        if block:
            self._directory.disk.write(self._file, bytes(block))
