def data() -> None:
    raise NotImplementedError
