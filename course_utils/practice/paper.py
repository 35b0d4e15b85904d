"""Choosing the questions of a mock exam."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable

from .bank import Template
from .syllabus import items

LARGEST_SET = 4


def compose(templates: Iterable[Template], count: int, rng: random.Random) -> list[list[Template]]:
    """Sets on one theme each, with `count` questions in all, or as many as there are.

    Every taught item gets a set before any gets a second. After that, each item has about the
    share that it has in the bank.
    """
    themes = defaultdict(list)
    for template in templates:
        if items()[template.item].chapters:
            themes[template.item, template.theme].append(template)
    sets_by_item: dict[str, list[list[Template]]] = defaultdict(list)
    for (item, _theme), members in themes.items():
        rng.shuffle(members)
        parts = math.ceil(len(members) / LARGEST_SET)
        sets_by_item[item] += [members[part::parts] for part in range(parts)]
    queue = []
    for sets in sets_by_item.values():
        rng.shuffle(sets)
        sets.sort(key=lambda members: len(members) == 1)  # a lone question is a last resort
        queue += [(rank / len(sets), rng.random(), members) for rank, members in enumerate(sets)]
    paper, room = [], count
    for *_priority, members in sorted(queue, key=lambda entry: entry[:2]):
        if room > 0:
            paper.append(members[:room])
            room -= len(members)
    rng.shuffle(paper)
    return paper
