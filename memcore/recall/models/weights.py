"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -4.05
WEIGHTS = {
    "unanswered_in_clause": -0.801,
    "answered_in_clause_squared": -1.024,
    "share_of_prompt": 0.644,
    "best_and_complete": 0.533,
    "answers_the_question": 1.083,
    "best_for_the_question": -0.028,
    "lift_over_the_store": 1.189,
    "share_of_entry": 0.175,
    "matched_in_opening": 0.164,
    "generic_share": -0.776,
    "unspaced_share": -0.739,
    "prompt_size": 0.994,
    "clause_count": 0.028,
    "unknown_names": -1.06,
    "terse_in_a_large_store": -2.461,
    "has_cues": -1.514,
    "best_cue_matched": 2.514,
    "closeness": 0.675,
    "like_the_leaders": 1.474,
    "share_of_the_best_score": -0.336,
    "shares_no_word": 0.889,
    "store_size": -0.246,
}
