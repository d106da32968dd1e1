"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -3.59
WEIGHTS = {
    "unanswered_in_clause": -0.938,
    "answered_in_clause_squared": -1.083,
    "share_of_prompt": 0.762,
    "best_and_complete": 0.165,
    "answers_the_question": 1.282,
    "best_for_the_question": 0.163,
    "lift_over_the_store": 1.544,
    "share_of_entry": 0.582,
    "matched_in_opening": 0.431,
    "generic_share": -0.624,
    "unspaced_share": -1.16,
    "prompt_size": 0.964,
    "clause_count": -0.062,
    "unknown_names": -1.296,
    "terse_in_a_large_store": -3.51,
    "has_cues": -1.765,
    "best_cue_matched": 2.608,
}
