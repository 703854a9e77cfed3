"""All that the model says of a note before ranking."""

from dataclasses import dataclass

from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.candidates import Candidates, pick_candidates
from notecoder.coding.match.phrase_finder import MatchedNote
from notecoder.coding.rank.features import Features, describe
from notecoder.coding.rank.network import Network, NetworkScores
from notecoder.coding.rank.rivalry import Placements, placements_of
from notecoder.runtime.interruption import stopping_point
from notecoder.runtime.stages import stage


@dataclass(frozen=True)
class Analysis:
    matched_note: MatchedNote
    encounter: Encounter  # Completed from the note.
    candidates: Candidates
    scores: NetworkScores
    features: Features
    placements: Placements


def analyse(text: str, encounter: Encounter, knowledge: Knowledge, network: Network) -> Analysis:
    matched_note = knowledge.phrase_finder.find(text)
    stopping_point()
    with stage("network"):
        spotted = network.spot(matched_note, knowledge.commonest_labels)
    with stage("candidates"):
        proposals = network.propose(matched_note)
        candidates = pick_candidates(
            matched_note.matches, proposals, spotted, len(matched_note.terms), encounter, knowledge
        )
    with stage("network"):
        scores = network.score(matched_note, candidates.labels, candidates.mentions)
    stopping_point()
    with stage("ranker"):
        completed = encounter.completed_from(matched_note.note.words)
        features = describe(matched_note, candidates, scores, completed, knowledge)
        placements = placements_of(candidates, scores.peaks, knowledge.lexicon.partner)
    return Analysis(matched_note, completed, candidates, scores, features, placements)
