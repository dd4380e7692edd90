"""Questions to ask of a run, a module each. None of them changes the run.

The long ones yield the share done as they go, and `finish` waits for their result:

    >>> from bpengine import Run, load
    >>> from bpengine.analysis.gradient_check import check_all
    >>> from bpengine.work import finish
    >>> finish(check_all(Run(load("mazur")))).checked
    12
"""
