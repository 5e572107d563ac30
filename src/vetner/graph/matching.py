"""Ranking diseases by a description: BM25 over the terms of their signs, scaled by how well the species fits."""

import json
import math
import re
from collections import Counter, defaultdict
from functools import cache
from heapq import nlargest
from sqlite3 import Connection

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.graph import lookups
from vetner.graph.records import Candidate, Matches, Node, SignMatch
from vetner.graph.terms import ANY_SIGN, HOST, sign_terms, species_in
from vetner.labels import SPECIES, standard_label
from vetner.text.fold import fold

_SATURATION = 1.2  # BM25's k1
_LENGTH_PENALTY = 0.35  # BM25's b
_OTHER_SPECIES = 0.3  # what is left of the score of a disease that the sources give only to other species
# The share of a sign's terms that a disease's sign must have: to be quoted for it, and to count if it is denied.
_ALIKE, _SAME = 0.25, 0.75

# These bounds keep the time flat as the graph grows. A term that has more diseases says little about any of them.
_DISEASES_A_TERM = 250
_SIGNS_A_DISEASE = 250
_SHORTLIST = 50

_LONGEST = 5_000

_NO_FEVER = re.compile("体温(?:一般|基本|[都也])?(?:正常|不高|不升高)")

type Signs = dict[str, str]  # from the concept, or else the folded text, to the text as described


def check(description: str, limit: int) -> None:
    if len(description) > _LONGEST:
        raise VetnerError(
            f"The description has {len(description):,} characters, and the limit is {_LONGEST:,}. Describe one case."
        )
    if limit < 1:
        raise VetnerError(f"The limit is {limit}. Ask for at least one disease.")


def match(connection: Connection, description: Document, limit: int) -> Matches:
    signs, denied, species = _understood(description)
    if not signs:
        raise VetnerError("No sign was found in the description. Say what the animal shows, like 病牛左腹膨大，不反刍.")
    index = _Index(connection)
    scores: defaultdict[int, float] = defaultdict(float)
    for name in signs:
        for identifier, score in index.scores(name).items():
            scores[identifier] += score
    penalties = {name: index.scores(name) for name in denied}

    shortlist = []
    for identifier, score in nlargest(limit + _SHORTLIST, scores.items(), key=lambda item: item[1]):
        disease = lookups.node(connection, identifier)
        fit = _species_fit(connection, disease, species)
        shortlist.append((score * fit, fit, disease))

    # Denied signs only lower a score, so the search is over once the rest start below the last that is kept.
    kept: list[Candidate] = []
    for score, fit, disease in sorted(shortlist, key=lambda item: -item[0]):
        if len(kept) == limit and score <= kept[-1].score:
            break
        known = index.signs_of(disease, [*signs, *denied])
        supporting = index.pair(signs, known, _ALIKE)
        against = index.pair(denied, known, _SAME)
        score -= fit * sum(penalties[name].get(disease.id, 0) for name in against)
        if supporting:
            candidate = Candidate(disease, round(score, 4), [*supporting.values()], [*against.values()])
            kept = nlargest(limit, [*kept, candidate], key=lambda candidate: candidate.score)
    return Matches([*signs.values()], [*denied.values()], sorted(species), kept)


def _understood(description: Document) -> tuple[Signs, Signs, set[str]]:
    signs: Signs = {}
    denied: Signs = {}
    species: set[str] = set()
    for entity in description.entities:
        label = standard_label(entity.label)
        name = entity.concept or fold(entity.text)
        if label == "symptom" and not _NO_FEVER.search(entity.text):
            (denied if entity.negated else signs).setdefault(name, entity.text)
        elif label == "animal" and not entity.negated:
            species |= species_in(name)
    if normal := _NO_FEVER.search(description.text):
        denied.setdefault("发热", normal[0])
    return signs, {name: text for name, text in denied.items() if name not in signs}, species


def _species_fit(connection: Connection, disease: Node, species: set[str]) -> float:
    """1 if the species makes up a third of the disease's hosts, or if either is unknown."""
    hosts = Counter(dict.fromkeys(species_in(disease.name), 5))
    rows = connection.execute(
        "SELECT term, weight FROM postings WHERE term IN (SELECT value FROM json_each(?)) AND disease = ?",
        (json.dumps([HOST + each for each in SPECIES]), disease.id),
    )
    hosts.update({term.removeprefix(HOST): weight for term, weight in rows})
    if not (species and hosts):
        return 1
    return _OTHER_SPECIES + (1 - _OTHER_SPECIES) * min(1, 3 * sum(hosts[each] for each in species) / hosts.total())


class _Index:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._diseases, self._mean_signs = connection.execute(
            "SELECT count(*), avg(weight) FROM postings WHERE term = ?", [ANY_SIGN]
        ).fetchone()
        self._weights = cache(self._term_weights)

    def scores(self, sign: str) -> dict[int, float]:
        """What the sign adds to the score of each disease."""
        scores: dict[int, float] = {}
        length = math.sqrt(sum(map(_importance, self._weights(sign))))
        for term, weight in self._weights(sign).items():
            rows = self._connection.execute(
                """SELECT this.disease, this.weight, every.weight
                FROM postings this CROSS JOIN postings every ON every.term = ? AND every.disease = this.disease
                WHERE this.term = ? ORDER BY this.weight DESC LIMIT ?""",
                (ANY_SIGN, term, _DISEASES_A_TERM),
            )
            for disease, count, signs in rows:
                damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * signs / self._mean_signs)
                scores[disease] = scores.get(disease, 0) + weight / length * count / (count + damping)
        return scores

    def signs_of(self, disease: Node, names: list[str]) -> dict[int, set[str]]:
        """The terms of the disease's best-supported signs, and of any that have these names, by edge."""
        rows = self._connection.execute(
            """SELECT * FROM (
                SELECT edges.id, terms FROM edges CROSS JOIN nodes ON nodes.id = tail
                WHERE head = :head AND relation = 'has_symptom' ORDER BY documents DESC LIMIT :limit
            ) UNION ALL
            SELECT edges.id, terms FROM nodes CROSS JOIN edges ON head = :head AND tail = nodes.id
            WHERE name IN (SELECT value FROM json_each(:names)) AND label = 'symptom'""",
            {"head": disease.id, "limit": _SIGNS_A_DISEASE, "names": json.dumps(names)},
        )
        return {edge: set(json.loads(terms)) for edge, terms in rows}

    def pair(self, signs: Signs, known: dict[int, set[str]], least: float) -> dict[str, SignMatch]:
        """For each sign, the most alike of those known, if it has this share of the sign's weight."""
        pairs = {}
        for name, described in signs.items():
            weights = self._weights(name)
            shared, _, edge = max(
                (sum(weights[term] for term in weights.keys() & terms), -len(terms), edge)
                for edge, terms in known.items()
            )
            if shared and shared >= least * sum(weights.values()):
                pairs[name] = SignMatch(described, lookups.edge(self._connection, edge))
        return pairs

    def _term_weights(self, sign: str) -> dict[str, float]:
        """The fewer diseases have a term, the more it weighs."""
        terms = sorted(sign_terms(sign))
        counts = dict(
            self._connection.execute(
                "SELECT term, diseases FROM terms WHERE term IN (SELECT value FROM json_each(?))", [json.dumps(terms)]
            )
        )
        return {
            term: _importance(term) * math.log((self._diseases + 1) / (counts.get(term, 1) + 0.5)) for term in terms
        }


def _importance(term: str) -> float:
    return 0.5 if len(term) == 1 else 1
