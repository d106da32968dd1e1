"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -3.576
WEIGHTS = {
    "unanswered_in_clause": -0.93,
    "answered_in_clause_squared": -1.072,
    "share_of_prompt": 0.755,
    "best_and_complete": 0.207,
    "answers_the_question": 1.109,
    "best_for_the_question": 0.21,
    "lift_over_the_store": 1.533,
    "share_of_entry": 0.584,
    "matched_in_opening": 0.417,
    "generic_share": -0.559,
    "unspaced_share": -1.178,
    "prompt_size": 0.951,
    "clause_count": -0.048,
    "unknown_names": -1.298,
    "terse_in_a_large_store": -3.495,
    "has_cues": -1.757,
    "best_cue_matched": 2.612,
}
