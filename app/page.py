"""The page. All its addresses are relative, so that it works under any sub-path."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, FileSystemLoader

from app.assets import ROOT, modules
from app.examples import EXAMPLES
from app.i18n import Language, catalogue, translator
from app.session.commands import PICTURE_SIDE
from app.session.parts.workings import mathematics
from app.session.requests.exercises import TYPED_NEURONS, TYPED_SAMPLES
from bpengine import limits
from bpengine.data.encoding import FEATURES
from bpengine.data.named import DATA_SETS
from bpengine.step.notations import default_notation

templates = Environment(loader=FileSystemLoader(ROOT / "templates"), autoescape=True)
# The page offers activations, costs and the like in the order of their entries.
templates.policies["json.dumps_kwargs"] = {"sort_keys": False}

POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; "
    "base-uri 'self'; form-action 'self'"
)


def render(script: str, languages: Sequence[Language], base: str = "./", **own: object) -> str:
    """Of several languages the browser chooses one. `own` are facts of this very page."""
    return templates.get_template("page.html").render(
        t=translator(languages[0]),
        language=languages[0],
        languages={each: (translator(each), _facts(each) | own) for each in languages},
        policy=POLICY,
        base=base,
        script=script,
        modules=modules(script),
    )


@cache
def _facts(language: Language) -> dict[str, object]:
    """What the page's scripts need to know that is the same for every room."""
    examples = {
        name: {
            "label": example.label,
            "group": example.group,
            "line": example.line,
            "watch": example.watch,
            "published": example.published
            and {key: getattr(example.published, key) for key in ("what", "figure", "source", "unit")},
        }
        for name, example in EXAMPLES.items()
    }
    return {
        "language": language,
        "notation": default_notation(language),
        **mathematics(language),
        "translations": catalogue(language),
        "examples": list(examples.items()),
        "dataSets": [(name, settings.model_dump()) for name, settings in DATA_SETS.items()],
        "features": [(feature, label) for feature, (label, _) in FEATURES.items()],
        "limits": {
            "hiddenLayers": limits.HIDDEN_LAYERS,
            "hiddenNeurons": limits.HIDDEN_NEURONS,
            "typedNeurons": TYPED_NEURONS,
            "typedSamples": TYPED_SAMPLES,
            "nameCharacters": limits.NAME_CHARACTERS,
            "pictureSide": PICTURE_SIDE,
            "tableBytes": limits.TABLE_BYTES,
            "fileBytes": limits.FILE_BYTES,
        },
    }
