"""The one error that every layer raises for input it cannot use."""


class BlocksightError(Exception):
    """Bad input. `code` is a short hyphenated word; `message` names the cause and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class NoBoardError(BlocksightError):
    """The picture is readable, but shows no whole board."""

    def __init__(self, message: str) -> None:
        super().__init__("no-board", message)
        self.args = (message,)  # so that it survives the trip back from a worker process
