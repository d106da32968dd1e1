"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""

BASE = -4.047
WEIGHTS = {
    "unanswered_in_clause": -0.796,
    "answered_in_clause_squared": -1.015,
    "share_of_prompt": 0.647,
    "best_and_complete": 0.455,
    "answers_the_question": 1.299,
    "best_for_the_question": -0.061,
    "lift_over_the_store": 1.187,
    "share_of_entry": 0.174,
    "matched_in_opening": 0.164,
    "generic_share": -0.768,
    "unspaced_share": -0.737,
    "prompt_size": 0.997,
    "clause_count": 0.026,
    "unknown_names": -1.056,
    "terse_in_a_large_store": -2.46,
    "has_cues": -1.516,
    "best_cue_matched": 2.514,
    "closeness": 0.673,
    "like_the_leaders": 1.477,
    "share_of_the_best_score": -0.338,
    "shares_no_word": 0.871,
    "store_size": -0.248,
}
