"""The one error that bad input raises."""


class InputError(ValueError):
    """Names what is wrong with a user's input.

    The sentence and its values stay apart, so that the sentence can be translated.
    """

    def __init__(self, template: str, **values: str | float) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.values = values
