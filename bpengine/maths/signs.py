"""Puts a formula's minus signs where a book would have them."""

from dataclasses import replace

from bpengine.maths.terms import Captioned, Constant, Operation, Over, Term, mapped


def tidied(term: Term) -> Term:
    """With its minus signs gathered in front, or gone into a difference: −2·(a − y) is 2·(y − a)."""
    is_negative, size = _apart(term)
    return (_turned(size) or -size) if is_negative else size


def _turned(term: Term) -> Term | None:
    """Its negative, if the difference that it begins with can be turned round."""
    match term:
        case Operation("+", (first, Operation("−", (second,)))):
            return second - first
        case Captioned(body) if turned := _turned(body):
            return replace(term, body=turned)
        case Operation("·" | "/" | "sgn" as sign, parts):
            at = int(sign == "·" and isinstance(parts[0], Constant))
            if turned := _turned(parts[at]):
                return Operation(sign, (*parts[:at], turned, *parts[at + 1 :]))
    return None


def _apart(term: Term) -> tuple[bool, Term]:
    """Whether an odd number of minus signs stands before it, and the term without them."""
    match term:
        case Operation("−", (inner,)):
            is_negative, size = _apart(inner)
            return not is_negative, size
        case Operation("·") | Over():
            signs = [_apart(part)[0] for part in (term.parts if isinstance(term, Operation) else [term.body])]
            return sum(signs) % 2 == 1, mapped(term, lambda part: _apart(part)[1])
        case Captioned(body):
            is_negative, size = _apart(body)
            return is_negative, replace(term, body=size)
        case Operation("+"):
            return False, mapped(term, lambda part: -_apart(part)[1] if _apart(part)[0] else _apart(part)[1])
    return False, mapped(term, tidied)
