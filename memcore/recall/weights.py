"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -2.525
WEIGHTS = {
    "unanswered_in_clause": -1.124,
    "answered_in_clause_squared": -1.189,
    "share_of_prompt": 0.831,
    "best_and_complete": 0.286,
    "answers_the_question": 1.261,
    "best_for_the_question": 0.14,
    "lift_over_the_store": 1.169,
    "share_of_entry": 0.618,
    "matched_in_opening": 0.442,
    "generic_share": -0.573,
    "unspaced_share": -1.188,
    "prompt_size": 1.108,
    "clause_count": -0.153,
    "unknown_names": -1.187,
    "terse_in_a_large_store": -5.605,
    "has_cues": -1.631,
    "best_cue_matched": 2.567,
}
