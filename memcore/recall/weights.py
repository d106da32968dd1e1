"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -0.474
WEIGHTS = {
    "unanswered_in_clause": -1.986,
    "answered_in_clause_squared": -2.078,
    "share_of_prompt": 0.981,
    "best_and_complete": 0.336,
    "answers_the_question": 0.988,
    "best_for_the_question": 0.404,
    "lift_over_the_store": 0.742,
    "share_of_entry": 0.77,
    "matched_in_opening": 0.405,
    "generic_share": -0.905,
    "unspaced_share": -1.033,
    "prompt_size": 1.002,
    "clause_count": -0.326,
    "unknown_names": -0.988,
    "terse_in_a_large_store": -21.716,
    "has_cues": -1.763,
    "best_cue_matched": 2.65,
}
