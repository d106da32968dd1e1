"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -4.061
WEIGHTS = {
    "unanswered_in_clause": -0.804,
    "answered_in_clause_squared": -1.031,
    "share_of_prompt": 0.661,
    "best_and_complete": 0.491,
    "answers_the_question": 1.291,
    "best_for_the_question": -0.062,
    "lift_over_the_store": 1.197,
    "share_of_entry": 0.171,
    "matched_in_opening": 0.179,
    "generic_share": -0.784,
    "unspaced_share": -0.726,
    "prompt_size": 1.01,
    "clause_count": 0.017,
    "unknown_names": -1.058,
    "terse_in_a_large_store": -2.491,
    "has_cues": -1.519,
    "best_cue_matched": 2.506,
    "closeness": 0.669,
    "like_the_leaders": 1.529,
    "share_of_the_best_score": -0.357,
    "shares_no_word": 0.92,
    "store_size": -0.249,
}
