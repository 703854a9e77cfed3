"""Compiles the sources' phrases into the vocabulary and the lexicon that the matcher reads."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import LONGEST_PHRASE, NO_LABEL, Lexicon, Source
from notecoder.coding.match.vocabulary import PADDING, Vocabulary
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import FAMILY, sentence_assertions
from notecoder.text.note import NoteReader
from notecoder.text.tokens import tokenize
from notecoder.training.coding.vocabulary import build_vocabulary

NEVER_MATCHED = """
    an the of and or to in on at by for from with due as into is was that any other
    others unspecified specified site sites mention elsewhere associated involving personal
    patient its own than such certain etc ie eg see also either
""".split()
# Often left out of a note: "Crohn's" for "Crohn's disease".
_WEAK_WORDS = "disease disorder syndrome condition type mellitus region joint area a".split()
WEAK_WEIGHT = 1.0
_SIDES = ("left", "right", "bilateral")
PAST = re.compile(r"\b(?:status post|past history|prior|previous)\b")
_LEAST_NOTES_A_WORD = 6
_LOOKALIKE_RATIO = 20
_EVERYDAY = 0.015  # The share of notes that have the word.
RESIDUAL = re.compile(r"\bother\b(?! and unspecified)|not elsewhere", re.IGNORECASE)
_Key = tuple[tuple[int, ...], int]  # A phrase's terms, and its label.


@dataclass(frozen=True)
class Phrase:
    text: str
    code: str
    source: Source
    partner: str = ""  # The other half of an etiology and manifestation pair.


@dataclass(frozen=True)
class Wording:
    words: list[str]
    label: int
    source: Source
    partner: int

    @property
    def is_held_out(self) -> bool:
        """The network never sees a twentieth of the clinicians' phrases, in any word order."""
        key = " ".join(sorted(self.words)).encode()
        return self.source is Source.CLINICIAN and zlib.crc32(key) % 20 == 0


def compile_wordings(
    phrases: list[Phrase],
    labels: LabelSpace,
    notes: list[str],
    learned_abbreviations: dict[str, str],
    english_words: Iterable[str],
) -> tuple[list[Wording], Vocabulary]:
    ordinary = Counter(word for note in notes for word in set(re.findall(r"\b[a-z]+\b", note)))
    capitals = Counter(
        word.lower() for note in notes for word in set(re.findall(r"\b[A-Z]{2,}\b", note))
    )
    ordinary_words = {word for word, count in ordinary.items() if count > 2 + capitals[word]}
    senses = {s: sense for s, sense in learned_abbreviations.items() if s not in ordinary_words}
    abbreviations = Abbreviations(senses)
    reader = NoteReader(abbreviations)
    # Once case is folded, "SLAP" alone would match "slap".
    unsafe = ordinary_words - abbreviations.known
    wordings = [
        Wording(
            reader.phrase_words(phrase.text),
            labels.index[phrase.code],
            phrase.source,
            labels.index.get(phrase.partner, NO_LABEL),
        )
        for phrase in dict.fromkeys(phrases)
        if not (phrase.text[:2].isupper() and phrase.text.lower() in unsafe)
    ]
    titles = [t for n, t in enumerate(labels.titles) if not labels.stems or labels.stems[n] == n]
    phrase_words = Counter(word for wording in wordings for word in wording.words)
    phrase_words.update(word for title in titles for word in reader.phrase_words(title))
    in_notes = Counter(word for note in notes for word in dict.fromkeys(tokenize(note).words))
    common = [word for word, count in in_notes.items() if count >= _LEAST_NOTES_A_WORD]
    spelled_right = [*english_words, *(word for word, count in in_notes.items() if count > 2)]
    vocabulary = build_vocabulary(phrase_words, common, spelled_right, senses)
    return _without_lookalikes(wordings, vocabulary, in_notes), vocabulary


def _without_lookalikes(
    wordings: list[Wording], vocabulary: Vocabulary, in_notes: Counter[str]
) -> list[Wording]:
    """Drops "Wells syndrome" and its like: one word, whose term notes use for an everyday one."""
    term_uses: Counter[int] = Counter()
    for word, count in in_notes.items():
        term_uses[vocabulary.terms.get(word, PADDING)] += count
    slight = {*NEVER_MATCHED, *_WEAK_WORDS, *_SIDES}

    def is_lookalike(wording: Wording) -> bool:
        word, *others = [w for w in wording.words if w not in slight] or [""]
        eponym_or_index = word.endswith("s") or wording.source is not Source.CLINICIAN
        uses = term_uses[vocabulary.terms[word]] if word else 0
        return not others and eponym_or_index and uses > _LOOKALIKE_RATIO * (in_notes[word] + 5)

    return [wording for wording in wordings if not is_lookalike(wording)]


def without_everyday_words(wordings: list[Wording], notes: list[str]) -> list[Wording]:
    """An index has "Old" and "Change" as entries. Alone, such a word names nothing in a note."""
    in_notes = Counter(word for note in notes for word in set(tokenize(note).words))
    slight = {*NEVER_MATCHED, *_WEAK_WORDS, *_SIDES}

    def is_everyday(wording: Wording) -> bool:
        words = set(wording.words) - slight
        is_trusted = wording.source in (Source.CLINICIAN, Source.TITLE)
        return not is_trusted and len(words) == 1 and in_notes[words.pop()] > _EVERYDAY * len(notes)

    return [wording for wording in wordings if not is_everyday(wording)]


def compile_lexicon(
    wordings: list[Wording], labels: LabelSpace, categories: Ints, vocabulary: Vocabulary
) -> Lexicon:
    category = categories.tolist()
    words = [PAST.sub("history", " ".join(wording.words)).split() for wording in wordings]
    # Wording borrowed from ICD-10 names a side of the body that the borrower's code does not.
    words = [
        [word for word in phrase if word not in _SIDES]
        if wording.source is Source.ICD10
        else phrase
        for wording, phrase in zip(wordings, words, strict=True)
    ]
    terms = [{vocabulary.terms[word] for word in phrase} for phrase in words]
    weights = _term_weights(terms, [category[w.label] for w in wordings], vocabulary)
    weight_of = weights.tolist()

    rows: dict[_Key, list[int]] = {}
    for wording, phrase_words, phrase in zip(wordings, words, terms, strict=True):
        if not (kept := matched_terms(phrase, wording.source, weight_of)):
            continue
        row = rows.setdefault((kept, wording.label), [0, NO_LABEL, 0])
        row[0] |= 1 << wording.source
        row[1] = max(row[1], wording.partner)
        row[2] |= own_flags_of(phrase_words)

    keys = sorted(_without_bare_residuals(rows, labels, category))
    sources, partner, own_flags = np.array([rows[key] for key in keys]).T
    best_source = (sources & -sources).tolist()
    sources_by_phrase = defaultdict(list)
    for (phrase_terms, _), source in zip(keys, best_source, strict=True):
        sources_by_phrase[phrase_terms].append(source)
    return Lexicon(
        terms=np.array([t + (PADDING,) * (LONGEST_PHRASE - len(t)) for t, _ in keys], np.int32),
        label=np.array([label for _, label in keys], np.int32),
        partner=partner.astype(np.int32),
        sources=sources.astype(np.int16),
        own_flags=own_flags.astype(np.int16),
        same_phrase_labels=np.array([len(sources_by_phrase[t]) for t, _ in keys], np.int16),
        better_sourced_labels=np.array(
            [
                sum(other < source for other in sources_by_phrase[t])
                for (t, _), source in zip(keys, best_source, strict=True)
            ],
            np.int16,
        ),
        term_weights=weights,
    )


def matched_terms(terms: set[int], source: Source, weight_of: list[float]) -> tuple[int, ...]:
    """A phrase's terms, the rarest first. Empty if it is too weak or too long to be matched."""
    kept = sorted((t for t in terms if weight_of[t]), key=lambda t: (-weight_of[t], t))
    too_long = len(kept) > LONGEST_PHRASE and source is not Source.TITLE
    if not kept or weight_of[kept[0]] <= WEAK_WEIGHT or too_long:
        return ()
    return tuple(kept[:LONGEST_PHRASE])


def _without_bare_residuals(
    rows: dict[_Key, list[int]], labels: LabelSpace, category: list[int]
) -> Iterator[_Key]:
    """ "Other tularemia" and "unspecified tularemia" have the same terms. The bare name means the
    second, so the first loses the phrase unless clinicians use it so, and not for the second."""
    residual = [bool(RESIDUAL.search(title)) for title in labels.titles]
    clinicians = 1 << Source.CLINICIAN
    plain: defaultdict[tuple[tuple[int, ...], int], int] = defaultdict(int)  # Their sources.
    for (terms, label), (sources, _, _) in rows.items():
        if not residual[label]:
            plain[terms, category[label]] |= sources
    for (terms, label), (sources, _, _) in rows.items():
        theirs = plain.get((terms, category[label]), 0)
        if not residual[label] or not theirs or sources & ~theirs & clinicians:
            yield terms, label


def _term_weights(phrases: list[set[int]], categories: list[int], vocabulary: Vocabulary) -> Floats:
    """Inverse frequency among categories, which is unmoved by how finely one is divided."""
    used = {
        (t, category) for terms, category in zip(phrases, categories, strict=True) for t in terms
    }
    counts = np.bincount([term for term, _ in used], minlength=len(vocabulary))
    weights = np.log(2 * len({name for _, name in used}) / (counts + 1)).astype(np.float32)
    weights[vocabulary.encode(_WEAK_WORDS)] = WEAK_WEIGHT
    weights[[PADDING, *vocabulary.encode(NEVER_MATCHED)]] = 0
    weights[counts == 0] = 0
    return weights


def own_flags_of(words: list[str]) -> int:
    # A cue needs a word on either side to leave its mark on.
    padded = ["x", *words, "x"]
    flags = FAMILY if "family" in words else 0
    for flag in sentence_assertions(padded, [" "] * len(padded)):
        flags |= flag
    return flags
