"""All that the model says of a note before ranking."""

from dataclasses import dataclass

from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.candidates import Candidates, pick_candidates
from notecoder.coding.match.phrase_finder import Reading
from notecoder.coding.rank.features import Features, describe
from notecoder.coding.rank.network import Network, NetworkScores
from notecoder.coding.rank.rivalry import Footprints, footprints
from notecoder.runtime.stages import stage


@dataclass(frozen=True)
class Analysis:
    reading: Reading
    encounter: Encounter  # Completed from the note.
    candidates: Candidates
    scores: NetworkScores
    features: Features
    footprints: Footprints


def analyse(text: str, encounter: Encounter, knowledge: Knowledge, network: Network) -> Analysis:
    reading = knowledge.reader.read(text)
    with stage("candidates"):
        proposals = network.propose(reading)
        candidates = pick_candidates(
            reading.matches, proposals, len(reading.terms), encounter, knowledge
        )
    with stage("network"):
        scores = network.score(reading, candidates.labels, candidates.mentions)
    with stage("ranker"):
        completed = encounter.completed_from(reading.note.words)
        features = describe(reading, candidates, scores, completed, knowledge)
        prints = footprints(candidates, scores.peaks, knowledge.lexicon.partner)
    return Analysis(reading, completed, candidates, scores, features, prints)
